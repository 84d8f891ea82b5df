// Shows the values of the mark that is nearest to the pointer.
import { createElement } from "../core/dom.ts";
import {
  convertToPlot,
  type DrawnChart,
  findMinimum,
  getPlotMatrix,
  iterMarks,
  type Position,
  type SceneItem,
  type SceneMark,
} from "./chart.ts";
import { describeItem } from "./values.ts";

const MAX_DISTANCE_PX = 16;
const MARGIN_PX = 12;
/** Added to each distance, so that a dot wins over the line or the bar beneath it. */
const PENALTIES_PX: Record<string, number> = { symbol: 0, rule: 5, line: 6, area: 7, rect: 10 };
/** A fainter rectangle is a background. */
const MIN_RECT_OPACITY = 0.15;

const charts = new WeakMap<Element, DrawnChart>();
const tooltip = createElement("div", { className: "chart-tooltip" });
tooltip.setAttribute("role", "tooltip");

export function registerChart(chart: DrawnChart): void {
  charts.set(chart.panel, chart);
  tooltip.remove(); // Its values may be stale.
}

export function startTooltips(): void {
  for (const type of ["pointermove", "pointerdown"] as const) {
    document.addEventListener(type, (event) => {
      const panel = (event.target as Element).closest?.(".canvas")?.closest(".chart");
      const chart = panel && charts.get(panel),
        isDragging = type === "pointermove" && event.buttons;
      if (isDragging && event.pointerType === "touch") return; // A tap includes some movement.
      if (!chart || isDragging || !showTooltip(chart, event)) tooltip.remove();
    });
  }
  document.addEventListener("keydown", ({ key }) => key === "Escape" && tooltip.remove());
  document.addEventListener("scroll", () => tooltip.remove(), true);
}

/** The point of `item` that is nearest to `pointer`, both relative to the item's group. */
function findNearestPoint(mark: SceneMark, index: number, pointer: Position): Position {
  const item = mark.items[index], { x = 0, y = 0, width = 0, height = 0 } = item;
  const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
  if (mark.marktype === "rect") {
    return { x: clamp(pointer.x, x, x + width), y: clamp(pointer.y, y, y + height) };
  }
  if (mark.marktype === "symbol") return { x, y };
  // A vertex of a line stands for the halves of its two segments.
  const ends = mark.marktype === "rule"
    ? [[(item.x2 ?? x) - x, (item.y2 ?? y) - y]]
    : [mark.items[index - 1], mark.items[index + 1]].map((other) =>
      !other || other.defined === false ? [0, 0] : [(other.x! - x) / 2, (other.y! - y) / 2]
    );
  const points = ends.map(([dx, dy]) => {
    const projection = ((pointer.x - x) * dx + (pointer.y - y) * dy) / (dx * dx + dy * dy);
    return { x: x + dx * clamp(projection || 0, 0, 1), y: y + dy * clamp(projection || 0, 0, 1) };
  });
  return findMinimum(points, (point) => Math.hypot(point.x - pointer.x, point.y - pointer.y)) ??
    { x, y };
}

function showTooltip(chart: DrawnChart, event: PointerEvent): boolean {
  const matrix = getPlotMatrix(chart.panel), { x, y } = convertToPlot(chart.panel, event);
  const candidates: { mark: SceneMark; item: SceneItem; point: Position; rank: number }[] = [];
  for (const [mark, origin] of iterMarks(chart.view)) {
    if (mark.role !== "mark" || !(mark.marktype in PENALTIES_PX)) continue;
    const layer = mark.name && chart.panel.querySelector(`g.${CSS.escape(mark.name)}`);
    if (layer && getComputedStyle(layer).visibility === "hidden") continue;
    const pointer = { x: x - origin.x, y: y - origin.y };
    mark.items.forEach((item, index) => {
      const isBackground = mark.marktype === "rect" && item.opacity! < MIN_RECT_OPACITY;
      if (item.defined === false || (isBackground && !item.tooltip)) return;
      const nearest = findNearestPoint(mark, index, pointer);
      const distance = matrix.a * Math.hypot(nearest.x - pointer.x, nearest.y - pointer.y);
      if (!(distance <= MAX_DISTANCE_PX)) return;
      const isVertex = ["line", "area"].includes(mark.marktype);
      const anchor = isVertex ? item as Position : nearest;
      const point = { x: origin.x + anchor.x, y: origin.y + anchor.y };
      candidates.push({ mark, item, point, rank: distance + PENALTIES_PX[mark.marktype] });
    });
  }
  // Of equally near marks, the last is drawn on top.
  const best = findMinimum(candidates.reverse(), ({ rank }) => rank);
  const lines = best ? describeItem(chart, best.mark, best.item) : [];
  if (!best || !lines.length) return false;
  tooltip.replaceChildren(...lines.map((line) => createElement("div", {}, line)));
  document.body.append(tooltip);
  const anchor = new DOMPoint(best.point.x, best.point.y).matrixTransform(matrix);
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const maxLeft = document.documentElement.clientWidth - width;
  const top = anchor.y - height - MARGIN_PX;
  tooltip.style.left = `${Math.max(0, Math.min(anchor.x - width / 2, maxLeft))}px`;
  tooltip.style.top = `${top < 0 ? anchor.y + MARGIN_PX : top}px`;
  return true;
}
