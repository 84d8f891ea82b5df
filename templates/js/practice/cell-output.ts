// Renders the outputs of a run, with the same classes as a notebook's stored outputs.
import { createElement } from "../core/dom.ts";
import { typesetFormulas } from "../core/math.ts";
import { loadScript, site } from "../core/site.ts";
import type { Sanitize } from "../entries/sanitizer.ts";
import type { CellOutput } from "../python/messages.ts";

const FORMULA = /(\$\$.+?\$\$|\$(?!\s)(?:\\.|[^\\$])+(?<!\s)\$(?!\d)|\\begin\{.+\\end\{[\w*]+\})/s;
const TEXT_CLASSES: Record<string, string> = { stderr: " output-stderr", error: " output-error" };
// deno-lint-ignore no-control-regex
const ANSI_ESCAPE = /\x1b\[[0-9;?]*[A-Za-z]/g;
/** A progress bar returns to the start of its line to overwrite it. */
const OVERWRITTEN_TEXT = /^[^\n]*\r(?=[^\n])/gm;

export const renderOutputs = (outputs: CellOutput[]) => Promise.all(outputs.map(renderOutput));

/** A cell's code controls the worker, so no field of `output` is trusted. */
async function renderOutput({ kind, text, data = "", size }: CellOutput): Promise<Node> {
  if (kind === "note") return createElement("p", { className: "output-note" }, text);
  if (kind === "image" && data.startsWith("data:image/")) {
    const image = createElement("img", { className: "output-image", src: data, alt: text });
    return Object.assign(image, size && { width: size[0], height: size[1] });
  }
  if (kind === "html") {
    const content = (await loadScript<Sanitize>(site.scripts.sanitizer))(data);
    if (content.textContent!.trim() || content.querySelector("img, audio")) {
      return createElement("div", { className: "output-html", tabIndex: 0 }, content);
    }
  }
  if (kind === "math" || kind === "markdown") return renderProse(data);
  const className = `output-text${TEXT_CLASSES[kind] ?? ""}`;
  const plainText = text.replace(ANSI_ESCAPE, "").replace(OVERWRITTEN_TEXT, "");
  return createElement("pre", { className, tabIndex: 0 }, plainText);
}

/** Text with formulas. Markdown's other markup stays as it is written. */
function renderProse(source: string): HTMLElement {
  const parts = source.split(FORMULA).map((part, index) => {
    if (index % 2 === 0) return part;
    const formula = createElement("span", {}, part);
    formula.dataset.tex = `\\displaystyle ${part.replace(/^\$+|\$+$/g, "")}`;
    return formula;
  });
  const paragraph = createElement("p", { className: "output-prose" }, ...parts);
  typesetFormulas(paragraph);
  return paragraph;
}
