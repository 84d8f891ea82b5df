// Pointing at a cell, a read-out or a term highlights everything whose keys are among its own.
import { queryElements } from "../core/dom.ts";
import type { DrawnChart, SceneItem } from "./chart.ts";

const SOURCE_SELECTOR = "[data-linked]:not(svg *)";
let activeKeys: string[] = [];

const getKeys = (element: HTMLElement) => element.dataset.linked!.split(/\s+/).filter(Boolean);

function renderHighlights(): void {
  document.documentElement.toggleAttribute("data-highlighting", activeKeys.length > 0);
  for (const element of queryElements(document, "[data-linked], [data-highlighted]")) {
    const keys = "linked" in element.dataset ? getKeys(element) : [];
    const isHighlighted = keys.length > 0 && keys.every((key) => activeKeys.includes(key));
    element.toggleAttribute("data-highlighted", isHighlighted);
  }
}

function highlightSource(target: EventTarget | null | undefined): void {
  const source = target instanceof Element && target.closest<HTMLElement>(SOURCE_SELECTOR);
  const keys = source ? getKeys(source) : [];
  if (String(keys) === String(activeKeys)) return;
  activeKeys = keys;
  renderHighlights();
}

/** Copies the column `linked` to the chart's elements. */
export function linkMarks({ panel }: DrawnChart): void {
  // Vega sets `__data__` to an element's item; for a line or an area, to its first.
  for (const mark of queryElements(panel, "g.role-mark")) {
    for (const element of mark.children as Iterable<SVGElement & { __data__?: SceneItem }>) {
      const keys = element.__data__?.datum?.linked;
      if (keys === undefined) break;
      if (element.dataset.linked !== keys) element.dataset.linked = String(keys ?? "");
    }
  }
  // A step's transition draws the chart again after its frame was rendered.
  if (activeKeys.length) renderHighlights();
}

/** A formula's terms are hidden from assistive technology, so the formula takes the focus. */
export function makeTermsFocusable(): void {
  for (const term of queryElements(document, `main ${SOURCE_SELECTOR}:not(.demo *)`)) {
    (term.closest<HTMLElement>(".katex-display") ?? term.closest<HTMLElement>(".katex") ?? term)
      .tabIndex = 0;
  }
}

export function startLinking(): void {
  let termIndex = 0;
  const highlightFocus = ({ target }: Event) => {
    const element = target as HTMLElement;
    const isFormula = element.matches(".katex, .katex-display");
    const terms = isFormula ? queryElements(element, SOURCE_SELECTOR) : [element];
    highlightSource(terms.at(termIndex % terms.length));
  };
  document.addEventListener("pointerover", ({ target }) => highlightSource(target));
  document.addEventListener("focusin", (event) => {
    termIndex = 0;
    if ((event.target as Element).matches(":focus-visible")) highlightFocus(event);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") return highlightSource(null);
    const isInFormula = (event.target as Element).matches(".katex, .katex-display");
    if (!isInFormula || !["Enter", "ArrowLeft", "ArrowRight"].includes(event.key)) return;
    termIndex += event.key === "ArrowLeft" ? -1 : 1;
    highlightFocus(event);
  });
  // A new frame replaces elements and attributes.
  document.addEventListener("framerender", () => activeKeys.length && renderHighlights());
}
