// Picks the largest font scale that fits a slide. Content that still overflows is scrolled in
// steps.
import { queryElements } from "../core/dom.ts";

const FONT_SCALES = [1.2, 1.1, 1, 0.9, 0.8];
const SCROLL_CONTAINER_SELECTOR =
  ".scroll-container, .katex-display, .cm-scroller, .readouts > div";
/** Less than the viewport, so that no line is skipped or hidden under the heading. */
const SCROLL_FRACTION = 0.7;
const TOLERANCE_PX = 4;

const getRemainingScroll = (container: Element) =>
  container.scrollHeight - container.clientHeight - container.scrollTop;
export const queryScrollContainers = (main: HTMLElement) =>
  queryElements(main, SCROLL_CONTAINER_SELECTOR).filter((container) => container.clientWidth);

export function fitText(main: HTMLElement): void {
  const top = main.scrollTop;
  for (const scale of FONT_SCALES) {
    main.style.setProperty("--font-scale", String(scale));
    const fits = main.scrollHeight <= main.clientHeight &&
      queryScrollContainers(main).every((container) =>
        container.scrollWidth <= container.clientWidth + TOLERANCE_PX
      );
    if (fits) break;
  }
  main.scrollTop = top;
}

export const hasMoreBelow = (main: HTMLElement) => getRemainingScroll(main) > TOLERANCE_PX;

/**
 * Scrolls a visible wide formula or table, or else the slide. Returns whether anything scrolled.
 */
export function scrollSlide(main: HTMLElement, direction: number): boolean {
  const viewport = main.getBoundingClientRect();
  const visibleContainers = queryScrollContainers(main).filter((container) => {
    const { top, bottom } = container.getBoundingClientRect();
    return top < viewport.bottom && bottom > viewport.top;
  });
  return [...visibleContainers, main].some((container) => {
    const { scrollLeft, scrollTop } = container;
    container.scrollLeft += direction * SCROLL_FRACTION * container.clientWidth;
    if (Math.abs(container.scrollLeft - scrollLeft) > TOLERANCE_PX) return true;
    if (getComputedStyle(container).overflowY === "auto") {
      container.scrollTop += direction * SCROLL_FRACTION * container.clientHeight;
    }
    return Math.abs(container.scrollTop - scrollTop) > TOLERANCE_PX;
  });
}
