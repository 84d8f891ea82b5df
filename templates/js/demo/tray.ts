// On a narrow screen the controls are a tray that floats over the charts.
import { queryElement } from "../core/dom.ts";

/** Must match the stylesheet's breakpoint for the tray. */
export const TRAY_MEDIA_QUERY = matchMedia("(max-width: 49.99rem)");
const GAP_PX = 8;

/**
 * The browser treats an element behind the tray as visible, so it does not scroll to it on focus.
 */
export function keepFocusAboveTray(demo: HTMLElement): void {
  const scrollAboveTray = (focused: HTMLElement) => {
    const tray = queryElement(demo, ".controls").getBoundingClientRect();
    if (!TRAY_MEDIA_QUERY.matches || focused.getBoundingClientRect().right < tray.left) return;
    focused.style.scrollMarginBottom = `${tray.height + GAP_PX}px`;
    focused.scrollIntoView({ block: "nearest" });
  };
  // Not on focus events: scrolling during a pointer press would cancel the click.
  for (const type of ["keydown", "keyup"] as const) {
    queryElement(demo, ".views").addEventListener(type, (event) => {
      if (/^(Tab|Arrow)/.test(event.key)) scrollAboveTray(event.target as HTMLElement);
    });
  }
}
