// Renders one search result: its heading, its page, and an excerpt around the first match.
import { createElement } from "../core/dom.ts";
import { rootUrl } from "../core/site.ts";
import type { SearchResult } from "../entries/search.ts";

const EXCERPT_LENGTH = 170, FORMULA_PLACEHOLDER = "\ufffc";

export function renderResult(result: SearchResult): HTMLElement {
  const { id, page, heading, text, formulas, terms } = result;
  const pattern = createTermPattern(terms);
  const [start, end] = findExcerpt(text, Math.max(0, text.search(pattern)));
  const getEllipsis = (index: number) =>
    index && index < text.length && !/[.?!。？！] ?$/.test(text.slice(0, index)) ? "…" : "";
  const excerpt = getEllipsis(start) + text.slice(start, end) + getEllipsis(end);
  const skippedCount = (heading + text.slice(0, start)).split(FORMULA_PLACEHOLDER).length - 1;
  const href = new URL(id, rootUrl).href;
  return createElement(
    "li",
    {},
    createElement("a", { href }, ...renderText(heading, formulas, pattern)),
    createElement("small", {}, page),
    createElement("p", {}, ...renderText(excerpt, formulas.slice(skippedCount), pattern)),
  );
}

/** Matches runs of `terms` that do not start within a Latin word, as its one capturing group. */
function createTermPattern(terms: string[]): RegExp {
  const alternatives = [...terms].sort((a, b) => b.length - a.length).map((term) =>
    (/^\w/.test(term) ? "\\b" : "") + term.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
  );
  return new RegExp(`((?:${alternatives.join("|")})+)`, "i");
}

/** The excerpt's range. It starts at a sentence if one is near, and splits no word. */
function findExcerpt(text: string, matchIndex: number): [start: number, end: number] {
  let start = Math.max(0, matchIndex - EXCERPT_LENGTH / 2);
  if (start) {
    const before = text.slice(start, matchIndex);
    start += (/^.*(?:[.?!] |[。？！])/.exec(before) ?? /^\S* /.exec(before))?.[0].length ?? 0;
  }
  const end = start + EXCERPT_LENGTH;
  return [start, end + (/^\S{1,20}(?= |$)/.exec(text.slice(end))?.[0].length ?? 0)];
}

function renderText(text: string, formulas: string[], pattern: RegExp): (Node | string)[] {
  return text.split(FORMULA_PLACEHOLDER).flatMap((prose, index) => [
    // The MathML is KaTeX's output from the build, never the reader's text.
    ...index ? [createElement("span", { innerHTML: formulas[index - 1] })] : [],
    ...prose.split(pattern).map((part, i) => i % 2 ? createElement("mark", {}, part) : part),
  ]);
}
