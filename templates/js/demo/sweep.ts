// The Sweep button, which plays a slider through each of its stops.
import type { ControlHost } from "./controls.ts";
import { Pacer } from "./pacer.ts";

/** On a device that can draw every stop in this time. */
const DURATION_MS = 5000;
/** With `prefers-reduced-motion`, a sweep jumps in this many steps. */
const REDUCED_MOTION_STEPS = 4;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** Any other input in the demo pauses the sweep. The next press resumes it from the slider. */
export function bindSweepButton(
  button: HTMLElement,
  range: HTMLInputElement,
  host: ControlHost,
  setIndex: (index: number) => void,
): void {
  const lastIndex = Number(range.max);
  const getStepCount = () => REDUCED_MOTION.matches ? REDUCED_MOTION_STEPS : lastIndex;
  let index = 0, isUnfinished = false;
  const pacer = new Pacer(host, {
    advance() {
      if (index >= lastIndex) return isUnfinished = false;
      const stride = lastIndex / getStepCount();
      const nextIndex = Math.round((Math.round(index / stride) + 1) * stride);
      setIndex(index = Math.min(Math.max(nextIndex, index + 1), lastIndex));
      return true;
    },
    getIntervalMs: () => DURATION_MS / getStepCount(),
    renderState: (isPlaying) => button.setAttribute("aria-pressed", String(isPlaying)),
  });
  button.onclick = () => {
    if (pacer.isPlaying) return pacer.pause();
    index = range.valueAsNumber;
    if (!isUnfinished || index >= lastIndex) setIndex(index = 0);
    isUnfinished = true;
    pacer.play();
  };
  for (const type of ["input", "click"]) {
    host.root.addEventListener(type, ({ target }) => {
      if (target !== button) pacer.pause();
      if ((target as Element).matches(".reset")) isUnfinished = false;
    }, true);
  }
}
