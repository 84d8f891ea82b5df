// Moves marks and charts from one step to the next. It interpolates positions, not statistics.
import { queryElements } from "../core/dom.ts";
import type { Demo } from "../demo/demo.ts";
import type { FrameRenderer } from "../demo/frame-renderer.ts";
import { type DemoPayload, getPrecomputedFrame } from "../demo/frame.ts";
import type { ControlValues, EncodedFrame } from "../python/messages.ts";
import { prefersReducedMotion } from "./viewport.ts";

type Columns = Record<string, unknown[]>;
const DURATION_MS = 650;
/** Fewer frames than this would look like jumps. */
const MIN_LEAD_FRAMES = 12;
const POSITION_COLUMNS = ["x", "y", "x2", "y2"];
/** In the JSON of a Vega specification, a column that a position scale reads. */
const POSITION_FIELD = /scale\(\\"(?:\w+_)?[xy]\\", datum\[\\"(.+?)\\"\]/g;

/** The frame that results from `changeValues` is animated, unless the reader edits first. */
export function animateNextFrame({ session, view }: Demo, changeValues: () => void): void {
  const start = session.values;
  changeValues();
  const end = session.values;
  if (prefersReducedMotion() || JSON.stringify(start) === JSON.stringify(end)) return;
  view.transition = async (renderer, to, signal) => {
    const frames = listLeadFrames(renderer.payload, session.defaults, start, end);
    const getFrame = frames.length >= MIN_LEAD_FRAMES
      ? (fraction: number) => frames[Math.round(fraction * (frames.length - 1))]
      : createFrameInterpolator(renderer, to);
    const startTime = performance.now();
    for (let progress = 0; progress < 1 && !signal.aborted;) {
      await renderer.drawCharts(getFrame((1 - Math.cos(Math.PI * progress)) / 2));
      await new Promise(requestAnimationFrame);
      progress = (performance.now() - startTime) / DURATION_MS;
    }
    if (!signal.aborted) await renderer.drawCharts(to);
  };
}

/** If only the precomputed slider moves, its frames on the way, so that marks follow true paths. */
function listLeadFrames(
  payload: DemoPayload,
  defaults: ControlValues,
  start: ControlValues,
  end: ControlValues,
): EncodedFrame[] {
  const { name, frames } = payload.lead, [from, to] = [Number(start[name]), Number(end[name])];
  if (Object.keys(end).some((key) => key !== name && start[key] !== end[key])) return [];
  return Object.keys(frames).filter((stop) => (Number(stop) - from) * (Number(stop) - to) <= 0)
    .sort((first, second) => (Number(first) - Number(second)) * (to - from))
    .flatMap((stop) => getPrecomputedFrame(payload, defaults, { ...end, [name]: stop }) ?? []);
}

function createFrameInterpolator(renderer: FrameRenderer, to: EncodedFrame) {
  const interpolators = new Map<string, (fraction: number) => string>();
  for (const [name, { spec, tables }] of Object.entries(renderer.payload.charts)) {
    if (to.hidden.includes(name)) continue;
    const from = renderer.getDrawnFrame(name);
    const fields = [...JSON.stringify(spec).matchAll(POSITION_FIELD)].map((match) => match[1]);
    for (const table of tables.filter((table) => from.tables[table] !== to.tables[table])) {
      const [start, end] = [from, to].map((frame) => JSON.parse(frame.tables[table] ?? "{}"));
      interpolators.set(
        table,
        createTableInterpolator(start, end, [...POSITION_COLUMNS, ...fields]),
      );
    }
  }
  return (fraction: number): EncodedFrame => {
    const tables = [...interpolators].map(([table, interpolate]) => [table, interpolate(fraction)]);
    return { ...to, tables: { ...to.tables, ...Object.fromEntries(tables) } };
  };
}

/** Rows correspond by index, so a table whose length changes is replaced at once. */
function createTableInterpolator(start: Columns, end: Columns, positions: string[]) {
  const names = positions.filter((name) => end[name] && start[name]?.length === end[name].length);
  return (fraction: number) => {
    const columns = names.map((name) => [
      name,
      end[name].map((to, index) => {
        const from = start[name][index];
        const isNumeric = typeof from === "number" && typeof to === "number";
        return isNumeric ? from + fraction * (to - from) : to;
      }),
    ]);
    return JSON.stringify({ ...end, ...Object.fromEntries(columns) });
  };
}

/** Calls `changeLayout`, then slides each chart from its old box, or fades it in if it is new. */
export function animateLayout(figure: HTMLElement, changeLayout: () => void): void {
  const charts = queryElements(figure, ".chart");
  const oldBoxes = charts.map((chart) => chart.getBoundingClientRect());
  changeLayout();
  if (prefersReducedMotion()) return;
  charts.forEach((chart, index) => {
    for (const animation of chart.getAnimations()) animation.cancel();
    const from = oldBoxes[index], to = chart.getBoundingClientRect();
    if (!to.width || (from.x === to.x && from.y === to.y && from.width === to.width)) return;
    const offset = `${from.x - to.x}px, ${from.y - to.y}px`;
    const keyframes = from.width
      ? { transform: [`translate(${offset}) scale(${from.width / to.width})`, "none"] }
      : { opacity: [0, 0, 1] };
    chart.animate(keyframes, { duration: DURATION_MS, easing: "ease-in-out" });
    // A moving chart may overflow its container, which must not show a scroll bar meanwhile.
    chart.parentElement!.animate({ overflow: ["hidden", "hidden"] }, DURATION_MS);
  });
}
