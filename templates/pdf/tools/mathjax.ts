// Typesets a batch of formulas as SVG.
import { createRequire } from "node:module";
import { handleRequest } from "../../tools/io.ts";

type Request = [source: string, isDisplay: boolean, isMathml: boolean][];

/** The SVG's user units, which handout.typ assumes. */
const PIXELS_PER_EM = 16;
const X_HEIGHT = 0.442;
const LINE_WIDTH_EM = 42;
const EXTENSIONS = `amscd bbox begingroup boldsymbol braket cancel cases centernot color enclose
  extpfeil gensymb html mathtools mhchem textcomp unicode upgreek verb`.split(/\s+/);

const require = createRequire(import.meta.resolve("mathjax"));
const MathJax = require("./node-main.cjs");
await MathJax.init({
  loader: {
    load: ["input/tex", "input/mml", "output/svg", ...EXTENSIONS.map((name) => `[tex]/${name}`)],
    require,
  },
  startup: { output: "svg" },
  tex: {
    packages: { "[+]": EXTENSIONS, "[-]": ["noundefined", "require", "autoload"] },
    formatError: (_: unknown, error: Error) => {
      throw error;
    },
  },
  svg: { fontCache: "none", displayOverflow: "linebreak", exFactor: X_HEIGHT },
});
const { adaptor } = MathJax.startup;

function parseEm(length: string): number {
  return Number(((parseFloat(length) || 0) * X_HEIGHT).toFixed(4));
}

async function typesetFormula([source, display, isMathml]: Request[0]) {
  const metrics = {
    display,
    em: PIXELS_PER_EM,
    ex: PIXELS_PER_EM * X_HEIGHT,
    containerWidth: PIXELS_PER_EM * LINE_WIDTH_EM,
  };
  MathJax.texReset();
  // The group keeps its definitions from later formulas.
  const container =
    await (isMathml
      ? MathJax.mathml2svgPromise(source, metrics)
      : MathJax.tex2svgPromise(`\\begingroup ${source}\n\\endgroup`, metrics));
  const pieces = [];
  let spaceBefore = 0;
  let startsLine = false;
  for (const node of adaptor.childNodes(container)) {
    if (adaptor.kind(node) === "mjx-break") {
      startsLine = adaptor.hasAttribute(node, "newline");
      const size = Number(adaptor.getAttribute(node, "size") ?? 0);
      spaceBefore = size
        ? (size + 1) / 18
        : Math.max(0, 1 + (parseFloat(adaptor.getStyle(node, "letter-spacing")) || -1));
    } else if (adaptor.kind(node) === "svg") {
      const hasTags = adaptor.getAttribute(node, "width") === "100%";
      const width = parseEm(
        hasTags ? adaptor.getStyle(node, "min-width") : adaptor.getAttribute(node, "width"),
      );
      const height = parseEm(adaptor.getAttribute(node, "height"));
      const depth = -parseEm(adaptor.getStyle(node, "vertical-align"));
      if (!hasTags) adaptor.setAttribute(node, "width", width * PIXELS_PER_EM);
      adaptor.setAttribute(node, "height", height * PIXELS_PER_EM);
      adaptor.removeAttribute(node, "style");
      const svg = adaptor.serializeXML(node).replace(/ data-latex[\w-]*="[^"]*"/g, "");
      pieces.push({
        svg,
        width,
        height,
        depth,
        space_before: spaceBefore,
        starts_line: startsLine,
        has_tags: hasTags,
      });
    }
  }
  return { pieces };
}

await handleRequest(async (request: Request) => {
  const results = [];
  for (const formula of request) {
    results.push(await typesetFormula(formula).catch((error) => ({ error: `${error.message}` })));
  }
  return results;
});
