// Paginates a demo's charts and tables in pairs, so that their size is independent of their number.
import { queryElement, queryElements } from "../core/dom.ts";
import { translate } from "../core/translation.ts";

/** The height-to-width ratio of the read-outs panel. */
const TABLE_HEIGHT_RATIO = 0.8;
/** Below this height-to-width ratio, the controls fit under the panels even on a wide screen. */
const FLAT_HEIGHT_RATIO = 0.63;

function getHeightRatio(panel: HTMLElement): number {
  const viewBox = panel.querySelector<SVGSVGElement>(".chart-graphic svg")?.viewBox.baseVal;
  return viewBox ? viewBox.height / viewBox.width : TABLE_HEIGHT_RATIO;
}

/** A demo's `:show:` option may hide its tables. */
const hasVisibleTable = (readouts: HTMLElement) =>
  getComputedStyle(readouts).display !== "none" &&
  queryElements(readouts, ":scope > :not(.values) > *").some((table) =>
    getComputedStyle(table).display !== "none"
  );

export class PanelPager {
  private pairIndex = 0;

  constructor(private demo: HTMLElement) {}

  /** An unpaired last panel is paired with the first, which is the demo's main chart. */
  private getPairs(): HTMLElement[][] {
    const panels = queryElements(
      this.demo,
      ".chart:not([hidden]), .readouts:has(> :not(.values) > *)",
    ).filter((panel) => panel.matches(".chart") || hasVisibleTable(panel));
    const tableViews = queryElements(this.demo, ".readouts table").length > 2
      ? [[panels.pop()!]]
      : [];
    const startIndexes = [...panels.keys()].filter((index) => index % 2 === 0);
    const pairs = startIndexes.map((index) => panels.slice(index, index + 2));
    if (pairs.length > 1 && panels.length % 2) pairs.at(-1)!.unshift(panels[0]);
    return [...pairs, ...tableViews];
  }

  /** On a small screen the stylesheet stacks all panels in one view. */
  private get pairCount(): number {
    const isPaged = getComputedStyle(queryElement(this.demo, ".charts")).display === "contents";
    return isPaged ? this.getPairs().length : 1;
  }

  get positionLabel(): string {
    return this.pairCount > 1
      ? translate("View {number} of {count}", { number: this.pairIndex + 1, count: this.pairCount })
      : "";
  }

  /** Returns whether there was another pair in `direction`. */
  step(direction: number): boolean {
    if (this.pairIndex + direction < 0 || this.pairIndex + direction >= this.pairCount) {
      return false;
    }
    this.pairIndex += direction;
    return true;
  }

  updateLayout(): void {
    this.pairIndex = Math.max(0, Math.min(this.pairIndex, this.pairCount - 1));
    const pairs = this.getPairs(), pair = pairs[this.pairIndex] ?? [];
    const sides = pair.length > 1 ? ["left", "right"] : ["both"];
    for (const panel of queryElements(this.demo, ".chart, .readouts")) {
      panel.dataset.side = sides[pair.indexOf(panel)] ?? "off";
      panel.style.setProperty("--aspect-ratio", String(1 / getHeightRatio(panel)));
    }
    // All pairs share one height, so that the controls do not shift.
    const columnSpan = pairs[0]?.length === 1 ? 2 : 1;
    const heightRatio = columnSpan * Math.max(0, ...pairs.flat().map(getHeightRatio));
    this.demo.style.setProperty("--panel-height-ratio", String(heightRatio));
    this.demo.toggleAttribute("data-flat", heightRatio < FLAT_HEIGHT_RATIO);
  }
}
