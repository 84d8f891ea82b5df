// A point's handle on its chart. It moves by dragging, by arrow keys, or by tapping it and then the
// chart.
import { queryElements } from "../core/dom.ts";
import type { ControlBinder } from "./controls.ts";

type Pair = [number, number];
export const ARROW_DIRECTIONS: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};
export const KEY_STEPS_PER_AXIS = 50;
/** A tap always includes some pointer movement. */
export const DRAG_THRESHOLD_PX = 4;

export const bindPointHandle: ControlBinder = (_, name, host) => {
  const button = queryElements<HTMLButtonElement>(host.root, ".handle").find(({ dataset }) =>
    dataset.point === name
  )!;
  const plane = button.parentElement!;
  const axes: Pair[] = JSON.parse(plane.dataset.axes!);
  const limits: Pair[] = JSON.parse(button.dataset.limits!);
  /** The handle's position as a fraction of each axis, from 0 to 1. */
  let position = [0, 0];

  const setPosition = (fractions: number[]) => {
    const point = axes.map(([low, high], axis) => {
      const digits = Math.max(0, 3 - Math.floor(Math.log10(Math.abs(high - low)) + 0.5));
      const value = Number((low + fractions[axis] * (high - low)).toFixed(digits));
      return Math.min(Math.max(value, limits[axis][0]), limits[axis][1]);
    });
    host.set({ [name]: point.join(", ") });
  };
  const deselectHandle = () => {
    button.classList.remove("selected");
    plane.onclick = null;
  };
  const selectHandle = () => {
    button.classList.add("selected");
    plane.onclick = ({ target, clientX, clientY }) => {
      if (target !== plane) return;
      const { left, bottom, width, height } = plane.getBoundingClientRect();
      setPosition([(clientX - left) / width, (bottom - clientY) / height]);
      deselectHandle();
    };
  };
  button.disabled = false;
  button.onpointerdown = (downEvent) => {
    button.setPointerCapture(downEvent.pointerId);
    button.focus({ preventScroll: true });
    const { width, height } = plane.getBoundingClientRect(), [x, y] = position;
    let isDragging = false;
    button.onpointermove = (moveEvent) => {
      const deltaX = moveEvent.pageX - downEvent.pageX, deltaY = downEvent.pageY - moveEvent.pageY;
      isDragging ||= Math.hypot(deltaX, deltaY) > DRAG_THRESHOLD_PX;
      if (isDragging) setPosition([x + deltaX / width, y + deltaY / height]);
    };
    button.onpointerup = () =>
      isDragging || button.matches(".selected") ? deselectHandle() : selectHandle();
  };
  // Otherwise Chromium treats a fast drag as a fling, and consumes the next tap to cancel it.
  button.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  button.onlostpointercapture = () => button.onpointermove = button.onpointerup = null;
  // Keeps the focus on the handle during a click on its chart. Safari would blur the button.
  plane.onmousedown = (event) => event.preventDefault();
  button.onblur = deselectHandle;
  button.onkeydown = (event) => {
    if (event.key === "Escape") deselectHandle();
    if (!ARROW_DIRECTIONS[event.key]) return;
    event.preventDefault();
    setPosition(
      ARROW_DIRECTIONS[event.key].map((step, axis) =>
        position[axis] + step * (event.shiftKey ? 5 : 1) / KEY_STEPS_PER_AXIS
      ),
    );
  };
  return (value) => {
    const point = value.split(",").map(parseFloat);
    if (!limits.every(([low, high], axis) => low <= point[axis] && point[axis] <= high)) return;
    position = axes.map(([low, high], axis) => (point[axis] - low) / (high - low));
    Object.assign(button.style, { left: `${100 * position[0]}%`, bottom: `${100 * position[1]}%` });
  };
};
