// The `Playback` control. Its value is the index of a frame of the demo's generator.
import { queryElement, setText } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import type { ControlValues } from "../python/messages.ts";
import type { ControlBinder } from "./controls.ts";
import { Pacer } from "./pacer.ts";

/** The initial length of the scrub bar while the generator's length is unknown. */
const DEFAULT_LENGTH = 100;

export const bindPlayback: ControlBinder = (control, name, host) => {
  const { session } = host;
  const textInput = queryElement<HTMLInputElement>(control, "input[name]");
  const range = queryElement<HTMLInputElement>(control, "[type=range]");
  const speed = queryElement<HTMLSelectElement>(control, "select");
  const playButton = queryElement(control, ".play");
  const { fps, frameCount } = queryElement(control, ".transport").dataset;
  /** Identifies a run of the generator: the values of the other controls. */
  const getRunKey = (values: ControlValues) =>
    JSON.stringify(Object.keys(session.defaults).map((key) => key !== name && values[key]));
  /** The last index of each run whose end is known. The build may have found that of the first. */
  const lastIndices = new Map<string, number>();
  let runKey = getRunKey(session.defaults), index = 0, requestedValue = "";
  let scrubMax = DEFAULT_LENGTH;
  if (frameCount) lastIndices.set(runKey, scrubMax = Number(frameCount) - 1);
  const getLastIndex = () => lastIndices.get(runKey) ?? Infinity;

  function seek(target: number): void {
    requestedValue = String(Math.max(0, Math.min(target, getLastIndex())));
    host.set({ [name]: requestedValue });
  }

  function renderPosition(): void {
    if (lastIndices.has(runKey)) scrubMax = getLastIndex();
    // The bar doubles, so that its thumb does not stay at the end while the generator goes on.
    else while (index > scrubMax) scrubMax = Math.max(2 * scrubMax, 1);
    range.max = String(scrubMax);
    range.valueAsNumber = index;
    setText(queryElement(control, ".last-index"), lastIndices.has(runKey) ? `/ ${scrubMax}` : "");
  }

  const pacer = new Pacer(host, {
    advance() {
      if (index >= getLastIndex() || session.isRejected) return false;
      seek(index + 1);
      return true;
    },
    getIntervalMs: () => 1000 / Number(fps) / Number(speed.value),
    renderState(isPlaying) {
      playButton.classList.toggle("playing", isPlaying);
      setText(playButton, isPlaying ? translate("Pause") : translate("Play"));
    },
  });
  const pauseAt = (target: number) => {
    pacer.pause();
    seek(target);
  };
  playButton.onclick = () => {
    // Pausing also ends a fast-forward, at the frame that it has reached.
    if (pacer.isPlaying) return pauseAt(session.isBusy ? range.valueAsNumber : index);
    seek(index >= getLastIndex() ? 0 : index);
    pacer.play();
  };
  queryElement(control, ".step-back").onclick = () => pauseAt(index - 1);
  queryElement(control, ".step-forward").onclick = () => pauseAt(index + 1);
  range.oninput = () => pauseAt(range.valueAsNumber);
  textInput.onfocus = () => pacer.pause();
  textInput.oninput = () => host.set({ [name]: textInput.value });

  session.subscribe((change) => {
    if (change === "values") {
      const previousKey = runKey;
      runKey = getRunKey(session.values);
      // Reset, a link or the end of the generator has changed the index.
      if (session.values[name] !== requestedValue) pacer.pause();
      if (runKey !== previousKey && pacer.isPlaying) seek(0);
      if (runKey !== previousKey) renderPosition();
    }
    if (change !== "messages") return;
    const { values, isLastFrame, partialIndex } = session.reply!;
    if (isLastFrame) lastIndices.set(getRunKey(values), Number(values[name]));
    renderPosition();
    if (partialIndex !== undefined && pacer.isPlaying) range.valueAsNumber = partialIndex;
    const progress = partialIndex === undefined ? "" : `${partialIndex} → `;
    setText(queryElement(control, ".partial-index"), progress);
  }, host.signal);

  return (value) => {
    if (textInput.value !== value) textInput.value = value;
    if (/^\d{1,9}$/.test(value)) index = Number(value);
    renderPosition();
  };
};
