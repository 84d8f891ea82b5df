// The payload that the generator builds for a demo, and the decoding of its frames.
import type { Spec } from "vega";
import type { ControlValues, EncodedFrame, FrameGrid } from "../python/messages.ts";

/** A frame whose JSON texts are replaced by indexes into `texts`, which stores each only once. */
interface IndexedFrame extends Omit<EncodedFrame, "tables" | "readouts"> {
  tables: Record<string, number>;
  readouts: number;
}

export interface ChartSource {
  title: string;
  spec: Spec;
  /** `tables` lists the chart's data dependencies, and `drawn` the subset that it plots. */
  tables: string[];
  drawn: string[];
}

export interface DemoPayload {
  frame: EncodedFrame;
  charts: Record<string, ChartSource>;
  /** Precomputed frames for each stop of the control `name`. An array is a table's columns. */
  lead: { name: string; frames: Record<string, IndexedFrame>; texts: (string | number[])[] };
  /** Present if the demo starts no Python. */
  grid?: FrameGrid;
  /** The frames of steps and links. Their texts are in `lead` too. */
  states?: { values: ControlValues; frame: IndexedFrame }[];
}

export function parseTableRows(table: string | undefined): Record<string, unknown>[] {
  const columns = Object.entries<unknown[]>(JSON.parse(table ?? "{}"));
  return (columns[0]?.[1] ?? []).map((_, rowIndex) => {
    const row: Record<string, unknown> = {};
    for (const [name, column] of columns) row[name] = column[rowIndex];
    return row;
  });
}

/** Undefined if the generator did not precompute a frame for `values`. */
export function getPrecomputedFrame(
  payload: DemoPayload,
  defaults: ControlValues,
  values: ControlValues,
): EncodedFrame | undefined {
  const { name, frames, texts } = payload.lead;
  const changedNames = Object.keys(defaults).filter((key) => defaults[key] !== values[key]);
  if (!changedNames.length) return payload.frame;
  const isLead = changedNames.every((key) => key === name) && Object.hasOwn(frames, values[name]);
  const frame = isLead
    ? frames[values[name]]
    : payload.states?.find((state) =>
      Object.keys(values).every((key) => state.values[key] === values[key])
    )?.frame;
  if (!frame) return undefined;
  const getText = (index: number): string => {
    const text = texts[index];
    return typeof text === "string" ? text : `{${text.map(getText).join(",")}}`;
  };
  const tables = Object.entries(frame.tables).map(([table, index]) => [table, getText(index)]);
  return { ...frame, tables: Object.fromEntries(tables), readouts: getText(frame.readouts) };
}
