// What the pointer features know about a drawn chart.
import type { View } from "vega";
import { queryElement } from "../core/dom.ts";
import type { EncodedFrame } from "../python/messages.ts";

/** The parts of a Vega specification, or of a group mark, that the pointer features read. */
export interface GroupSpec {
  name?: string;
  marks?: GroupSpec[];
  axes?: { scale: string; title?: unknown; format?: string; labelExpr?: string }[];
  legends?: Record<string, unknown>[];
  encode?: { update?: Record<string, unknown> };
}

/** The detail of the `chartdraw` event, which bubbles from `panel` after each draw. */
export interface DrawnChart {
  panel: HTMLElement;
  view: View;
  spec: GroupSpec;
  frame: EncodedFrame;
}

export interface Position {
  x: number;
  y: number;
}

/** An item of Vega's scenegraph. */
export interface SceneItem {
  x?: number;
  y?: number;
  x2?: number;
  y2?: number;
  width?: number;
  height?: number;
  opacity?: number;
  defined?: boolean;
  text?: unknown;
  tooltip?: unknown;
  datum: Record<string, unknown>;
  items?: SceneMark[];
}

export interface SceneMark {
  marktype: string;
  role: string;
  name?: string;
  items: SceneItem[];
  group: SceneItem;
}

/** Every mark that is not a group, with the origin of its group in plot coordinates. */
export function* iterMarks(view: View): Generator<[SceneMark, Position]> {
  function* visit(mark: SceneMark, origin: Position): Generator<[SceneMark, Position]> {
    if (mark.marktype !== "group") return yield [mark, origin];
    for (const group of mark.items) {
      const offset = { x: origin.x + (group.x ?? 0), y: origin.y + (group.y ?? 0) };
      for (const child of group.items ?? []) yield* visit(child, offset);
    }
  }
  yield* visit((view.scenegraph() as unknown as { root: SceneMark }).root, { x: 0, y: 0 });
}

/** Maps plot coordinates to client coordinates. */
export const getPlotMatrix = (panel: HTMLElement) =>
  queryElement<SVGGraphicsElement>(panel, ".chart-graphic svg > g").getScreenCTM()!;

export const convertToPlot = (panel: HTMLElement, { clientX, clientY }: MouseEvent): Position =>
  new DOMPoint(clientX, clientY).matrixTransform(getPlotMatrix(panel).inverse());

export function findMinimum<Item>(items: Item[], getKey: (item: Item) => number): Item | undefined {
  let best: Item | undefined, bestKey = Infinity;
  for (const item of items) {
    const key = getKey(item);
    if (key < bestKey) [best, bestKey] = [item, key];
  }
  return best;
}
