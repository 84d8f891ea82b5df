// DOM helpers. String arguments become text nodes, never HTML.

/** Initializes one feature of a page. `signal` aborts on navigation to another page. */
export type Feature = (page: HTMLElement, signal: AbortSignal) => void;

export const queryElements = <Match extends Element = HTMLElement>(
  parent: ParentNode,
  selector: string,
) => [
  ...parent.querySelectorAll<Match>(selector),
];

/** Assumes a match, so use it only for elements that the templates always render. */
export const queryElement = <Match extends Element = HTMLElement>(
  parent: ParentNode,
  selector: string,
) => parent.querySelector<Match>(selector)!;

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Skips unchanged text, to avoid a reflow and a repeated screen reader announcement. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Calls `callback` once, when `target` first comes within 400 px of the viewport. */
export function onNearViewport(target: Element, signal: AbortSignal, callback: () => void): void {
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    callback();
  }, { rootMargin: "400px" });
  observer.observe(target);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Replaces the URL of the current history entry, including the copy that swup reads from its state.
 */
export function replaceUrl(url: URL): void {
  const relativeUrl = url.pathname + url.search + url.hash;
  history.replaceState(history.state && { ...history.state, url: relativeUrl }, "", url);
}

export const getErrorMessage = (error: unknown) => (error as Error)?.message ?? String(error);
