// Handles on a chart that set a slider. Python lists the positions; this picks the nearest one.
import { createElement, queryElement, queryElements } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import { parseTableRows } from "../demo/frame.ts";
import { convertToPlot, type DrawnChart, findMinimum, type Position } from "./chart.ts";

/** A position in plot coordinates. A rule has only one of the two. */
type Location = Partial<Position>;
type Stop = Location & { value: number };

const KEY_DIRECTIONS: Record<string, [axis: "x" | "y", sign: number, valueSign: number]> = {
  ArrowLeft: ["x", -1, -1],
  ArrowRight: ["x", 1, 1],
  ArrowUp: ["y", -1, 1],
  ArrowDown: ["y", 1, -1],
};
const STOPS_PER_SHIFT_KEY = 5;
const EDGE_TOLERANCE = 0.5;
const bindingsByPanel = new WeakMap<HTMLElement, SliderBinding[]>();

export function renderSliderHandles(chart: DrawnChart): void {
  if (!bindingsByPanel.has(chart.panel)) bindingsByPanel.set(chart.panel, createBindings(chart));
  for (const binding of bindingsByPanel.get(chart.panel)!) binding.render(chart);
}

function createBindings(chart: DrawnChart): SliderBinding[] {
  const demo = chart.panel.closest("[data-demo]");
  return queryElements(demo ?? chart.panel, "[data-drag]").flatMap((control) => {
    const drags: [chart: string, table: string, along: string][] = JSON.parse(
      control.dataset.drag!,
    );
    return drags.filter(([name]) => name === chart.panel.dataset.chart)
      .map(([, table, along]) => new SliderBinding(chart, control, table, along));
  });
}

/** The squared distance along the axes that both have. */
const getDistance = (first: Location, second: Location) =>
  ((first.x! - second.x!) || 0) ** 2 + ((first.y! - second.y!) || 0) ** 2;

class SliderBinding {
  private layer = createElement("div", { className: "handle-layer" });
  private input: HTMLInputElement;
  private range: HTMLInputElement;
  private locations: Location[] = [];

  constructor(
    private chart: DrawnChart,
    private control: HTMLElement,
    private table: string,
    private along: string,
  ) {
    this.input = queryElement(control, "input[name]");
    this.range = queryElement(control, "[type=range]");
    Object.assign(this.layer.dataset, { slider: this.input.name, table });
    queryElement(chart.panel, ".canvas").append(this.layer);
    // The chart is not redrawn for a frame that leaves its tables unchanged.
    control.closest("[data-demo]")!.addEventListener("framerender", (event) => {
      this.render({ ...this.chart, frame: (event as CustomEvent).detail });
    });
  }

  render(chart: DrawnChart): void {
    const { view, panel, frame } = this.chart = chart, { layer } = this;
    const [width, height] = [view.width(), view.height()];
    const svg = queryElement<SVGSVGElement>(panel, ".chart-graphic svg");
    const { e: left, f: top } = queryElement<SVGGElement>(svg, "g").transform.baseVal[0].matrix;
    const { width: svgWidth, height: svgHeight } = svg.viewBox.baseVal;
    Object.assign(layer.style, {
      left: `${100 * left / svgWidth}%`,
      top: `${100 * top / svgHeight}%`,
      width: `${100 * width / svgWidth}%`,
      height: `${100 * height / svgHeight}%`,
    });
    const rows = this.table
      ? parseTableRows(frame.tables[this.table])
      : [{ [this.along]: parseFloat(this.input.value) }];
    const isInside = (offset = 0, size: number) =>
      -EDGE_TOLERANCE <= offset && offset <= size + EDGE_TOLERANCE;
    const locations = rows.map((row) => this.locateRow(row))
      .filter(({ x, y }) => isInside(x, width) && isInside(y, height));
    // A handle that is in use stays, even if its mark has left the chart.
    const activeIndex = [...layer.children].indexOf(document.activeElement!);
    this.locations = [...locations, ...this.locations.slice(locations.length, activeIndex + 1)];
    while (layer.children.length > this.locations.length) layer.lastChild!.remove();
    this.locations.forEach(({ x, y }, index) => {
      const handle = layer.children[index] as HTMLElement ?? this.createHandle(index);
      handle.dataset.shape = x === undefined
        ? "horizontal"
        : y === undefined
        ? "vertical"
        : "point";
      handle.style.left = x === undefined ? "" : `${100 * x / width}%`;
      handle.style.top = y === undefined ? "" : `${100 * y / height}%`;
      handle.setAttribute("aria-valuenow", String(parseFloat(this.input.value) || 0));
    });
  }

  private locateRow(row: Record<string, unknown>): Location {
    const axes = ["x", "y"].filter((axis) => axis in row), { view } = this.chart;
    return Object.fromEntries(
      axes.map((axis) => [axis, view.scale(axis)(row[axis] ?? NaN) ?? NaN]),
    );
  }

  private listStops(): Stop[] {
    const rows = ["x", "y"].includes(this.along)
      ? this.range.dataset.stops!.split(" ").map((stop) => ({ value: +stop, [this.along]: +stop }))
      : parseTableRows(this.chart.frame.tables[this.along]);
    return rows.map((row) => ({ ...this.locateRow(row), value: row.value as number }))
      .filter((stop) => Object.values(stop).every(Number.isFinite));
  }

  private setValue(value: number | undefined): void {
    if (value === undefined) return;
    this.input.value = String(value);
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  private createHandle(index: number): HTMLElement {
    const handle = createElement("div", { className: "slider-handle", tabIndex: 0 });
    const stops = this.range.dataset.stops!.split(" ");
    const label = this.range.getAttribute("aria-label")!;
    handle.setAttribute("role", "slider");
    handle.setAttribute("aria-label", translate("{label}, on the chart", { label }));
    handle.setAttribute("aria-valuemin", stops[0]);
    handle.setAttribute("aria-valuemax", stops.at(-1)!);
    handle.dataset.tone = this.control.dataset.tone ?? "ink";
    handle.onpointerdown = (event) => this.startDrag(handle, this.locations[index], event);
    handle.onlostpointercapture = () => handle.onpointermove = null;
    handle.onkeydown = (event) => this.handleKeyDown(this.locations[index], event);
    return this.layer.appendChild(handle);
  }

  private startDrag(handle: HTMLElement, location: Location, downEvent: PointerEvent): void {
    if (downEvent.button) return;
    downEvent.preventDefault(); // It would start a text selection.
    handle.setPointerCapture(downEvent.pointerId);
    handle.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    // Listed once, as an axis that adapts to the value would otherwise run away from the pointer.
    const stops = this.listStops(), start = convertToPlot(this.chart.panel, downEvent);
    handle.onpointermove = (event) => {
      const pointer = convertToPlot(this.chart.panel, event);
      const x = (location.x ?? start.x) + pointer.x - start.x;
      const y = (location.y ?? start.y) + pointer.y - start.y;
      this.setValue(findMinimum(stops, (stop) => getDistance(stop, { x, y }))?.value);
    };
  }

  /** An arrow moves the handle that way. If it cannot move on that axis, it changes the value. */
  private handleKeyDown(location: Location, event: KeyboardEvent): void {
    const stops = this.listStops(), current = parseFloat(this.input.value);
    const values = [...new Set(stops.map(({ value }) => value))].sort((a, b) => a - b);
    if (event.key === "Home" || event.key === "End") {
      event.preventDefault();
      return this.setValue(values.at(event.key === "Home" ? 0 : -1));
    }
    if (!KEY_DIRECTIONS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [axis, sign, valueSign] = KEY_DIRECTIONS[event.key];
    const count = event.shiftKey ? STOPS_PER_SHIFT_KEY : 1;
    const higher = values.filter((value) => value > current).slice(0, count).at(-1);
    const lower = values.filter((value) => value < current).slice(-count)[0];
    const [higherOffset, lowerOffset] = [higher, lower].map((value) => {
      const candidates = stops.filter((stop) => stop.value === value);
      return (findMinimum(candidates, (stop) => getDistance(stop, location)) ?? location)[axis]!;
    });
    const direction = Math.sign(higherOffset - lowerOffset) * sign || valueSign;
    this.setValue(direction > 0 ? higher : lower);
  }
}
