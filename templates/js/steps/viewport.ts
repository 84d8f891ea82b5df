// The visible region of the page, also inside an iframe that is as tall as its content.
const html = document.documentElement;

export const isPresenting = () => html.dataset.view === "slides";
export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** In client coordinates. js/share/embed.ts sets the custom properties. */
export function getVisibleRegion(): { top: number; bottom: number } {
  const getOffset = (side: string) =>
    parseFloat(html.style.getPropertyValue(`--offscreen-${side}`)) || 0;
  return { top: getOffset("top"), bottom: innerHeight - getOffset("bottom") };
}

export function onViewportChange(callback: () => void, signal: AbortSignal): void {
  for (const type of ["scroll", "resize"]) addEventListener(type, callback, { signal });
  const observer = new MutationObserver(callback);
  observer.observe(html, { attributeFilter: ["style", "data-view"] });
  signal.addEventListener("abort", () => observer.disconnect());
}
