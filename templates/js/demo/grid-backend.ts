// Answers a demo from the frames that the build computed, without Python.
import { loadScript } from "../core/site.ts";
import { translate } from "../core/translation.ts";
import type {
  ControlValues,
  DemoReply,
  FrameGrid,
  GridAxis,
  GridFrame,
  GridStates,
} from "../python/messages.ts";
import { type DemoPayload, getPrecomputedFrame } from "./frame.ts";
import type { DemoBackend } from "./session.ts";

export function createGridBackend(
  defaults: ControlValues,
  loadPayload: () => Promise<DemoPayload>,
): DemoBackend {
  return {
    isRunning: true,
    readyStatus: "precomputed",
    start: loadPayload,
    loadPayload,
    sendFiles: () => Promise.resolve(),
    async respond(confirmedValues, steps) {
      // The session goes on adding to `steps`, and counts only these as sent.
      const sentSteps = [...steps], values = { ...confirmedValues };
      const payload = await loadPayload(), grid = payload.grid!;
      for (const step of sentSteps) {
        Object.assign(values, "set" in step ? step.set : pressSeed(grid, values, step.press));
      }
      const frame = getPrecomputedFrame(payload, defaults, values);
      if (frame) return { values, errors: {}, notice: "", frame };
      const editedNames = Object.keys(values).filter((key) => values[key] !== confirmedValues[key]);
      return findFrame(grid, values, editedNames);
    },
  };
}

function pressSeed({ axes }: FrameGrid, values: ControlValues, name: string): ControlValues {
  const seeds = axes.find((axis) => axis.name === name)!.values;
  return { [name]: seeds[(seeds.indexOf(values[name]) + 1) % seeds.length] };
}

/** The index of `text` on `axis`, or else of the nearest number. -1 if `text` is invalid. */
function findNearestIndex({ values, limits }: GridAxis, text: string): number {
  if (values.includes(text)) return values.indexOf(text);
  if (!limits) return 0;
  const number = parseNumber(text);
  if (!(limits[0] <= number && number <= limits[1])) return -1;
  const distances = values.map((value) => Math.abs(Number(value) - number));
  return distances.indexOf(Math.min(...distances));
}

const parseNumber = (text: string) =>
  text.trim() ? Number(text.normalize("NFKC").replace("−", "-")) : NaN;

/** The frame that is nearest to valid `values`, and the range of frames of its state. */
export function findFrameIndex(
  { axes, playback, stateOffsets }: GridStates,
  values: ControlValues,
): { index: number; start: number; end: number } {
  const stateIndex = axes.reduce(
    (index, axis) => index * axis.values.length + findNearestIndex(axis, values[axis.name]),
    0,
  );
  const [start, end] = stateOffsets.slice(stateIndex);
  const offset = playback ? parseNumber(values[playback]) : 0;
  return { index: Math.min(start + offset, end - 1), start, end };
}

/** A control that is off the grid moves onto it, unless the user may still be typing in it. */
async function findFrame(
  grid: FrameGrid,
  values: ControlValues,
  editedNames: string[],
): Promise<DemoReply> {
  const reply: DemoReply = { values, errors: {}, notice: "", frame: null };
  const substitutes: string[] = [];
  for (const axis of grid.axes) {
    const text = values[axis.name], nearest = axis.values[findNearestIndex(axis, text)];
    if (nearest === undefined) {
      const [low, high] = axis.limits!;
      reply.errors[axis.name] = translate("Use a number from {low} to {high}.", { low, high });
    } else if (nearest !== text && Number(nearest) !== parseNumber(text)) {
      substitutes.push(`${axis.label} = ${nearest}`);
      if (!editedNames.includes(axis.name)) values[axis.name] = nearest;
    }
  }
  const offset = grid.playback ? parseNumber(values[grid.playback]) : 0;
  if (!Number.isInteger(offset) || offset < 0) {
    reply.errors[grid.playback] = translate("Type a whole number.");
  }
  if (Object.keys(reply.errors).length) return reply;

  const { index: frameIndex, start, end } = findFrameIndex(grid, values);
  const { frame, notice } = await loadFrame(grid, frameIndex);
  if (grid.playback && frameIndex === end - 1 && frame) {
    values[grid.playback] = String(frameIndex - start);
    reply.isLastFrame = true;
  }
  const substitution = substitutes.length
    ? translate("The nearest precomputed picture has {values}.", { values: substitutes.join(", ") })
    : "";
  return { ...reply, frame, notice: `${notice} ${substitution}`.trim() };
}

async function loadFrame({ chunks }: FrameGrid, frameIndex: number): Promise<GridFrame> {
  const chunkIndex = chunks.findLastIndex(([firstIndex]) => firstIndex <= frameIndex);
  const [firstIndex, file] = chunks[chunkIndex];
  const frames = await loadScript<GridFrame[]>(file);
  // A drag or an animation is likely to need the next chunk. A failure is reported when it does.
  if (chunks[chunkIndex + 1]) loadScript(chunks[chunkIndex + 1][1]).catch(() => {});
  return frames[frameIndex - firstIndex];
}
