// Typesets the `data-tex` elements that Python creates at run time. KaTeX is loaded only when a
// formula appears that the build has not typeset.
import type { Typeset } from "../entries/katex.ts";
import { queryElements } from "./dom.ts";
import { loadScript, site } from "./site.ts";

const MAX_CACHED_COUNT = 500;
const htmlByTex = new Map<string, string>();

/** Without `:has()`, which throws in the oldest browsers that run demos. */
const findFormulas = (parent: ParentNode, isTypeset: boolean) =>
  queryElements(parent, "[data-tex]")
    .filter((element) => !!element.querySelector(".katex") === isTypeset);

/** Keeps the formulas that the build typeset under `parent`, before its content is replaced. */
export function cacheFormulas(parent: ParentNode): void {
  for (const { dataset, innerHTML } of findFormulas(parent, true)) {
    htmlByTex.set(dataset.tex!, innerHTML);
  }
}

/**
 * A formula keeps its source text if it is invalid, if KaTeX cannot be loaded, or if it is new and
 * `isCachedOnly` is set.
 */
export async function typesetFormulas(parent: ParentNode, isCachedOnly = false): Promise<void> {
  const newElements = findFormulas(parent, false).filter((element) => {
    const html = htmlByTex.get(element.dataset.tex!);
    if (html) element.innerHTML = html;
    return !html;
  });
  if (!newElements.length || isCachedOnly) return;
  const typeset = await loadScript<Typeset>(site.scripts.katex).catch(() => undefined);
  // The content may have changed during the download.
  for (const element of typeset ? findFormulas(parent, false) : []) {
    const tex = element.dataset.tex!, html = typeset!(tex);
    if (!html) continue;
    element.innerHTML = html;
    if (htmlByTex.size < MAX_CACHED_COUNT) htmlByTex.set(tex, html);
  }
}

/** The text of `element` with each formula as its source, whether or not it has been typeset. */
export function getSourceText(element: Element): string {
  const copy = element.cloneNode(true) as Element;
  for (const formula of queryElements(copy, "[data-tex]")) {
    formula.textContent = `$${formula.dataset.tex}$`;
  }
  return copy.textContent!;
}
