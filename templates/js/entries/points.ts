// The editor of a `Points` control. Only a page that has one loads it.
import { createElement, queryElement, queryElements, setText } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import type { ControlHost } from "../demo/controls.ts";
import { ARROW_DIRECTIONS, DRAG_THRESHOLD_PX, KEY_STEPS_PER_AXIS } from "../demo/handles.ts";
import {
  decodePoints,
  encodePoints,
  type PointFormat,
  type PointRow,
} from "../demo/point-codec.ts";

interface PointOptions extends PointFormat {
  tones: string[];
  maxCount: number;
}

/** Spreads the points that the Add button creates: the R2 low-discrepancy sequence. */
const SPREAD_INCREMENTS = [0.7549, 0.5698];
const DOUBLE_TAP_MS = 350;

export class PointEditor {
  private layer: HTMLElement;
  private axes: [low: number, high: number][];
  private options: PointOptions;
  private classInputs: HTMLInputElement[];
  private rows: PointRow[] = [];
  /** The point that the keyboard and the Delete button act on. */
  private currentIndex = 0;
  /** Whether the current point has been tapped, so that the next tap on the chart moves it. */
  private isSelected = false;

  constructor(private control: HTMLElement, private name: string, private host: ControlHost) {
    const layers = queryElements(host.root, ".point-set");
    const layer = this.layer = layers.find(({ dataset }) => dataset.points === name)!;
    this.axes = JSON.parse(layer.parentElement!.dataset.axes!);
    this.options = JSON.parse(queryElement(control, "[data-format]").dataset.format!);
    this.classInputs = queryElements(control, "[type=radio]");
    layer.replaceChildren();
    layer.nextElementSibling!.id = `${queryElement(control, ".point-heading").id}-keys`;
    // The click that ends a double tap goes to the layer, as its handle is gone by then.
    let isChartPressed = false;
    layer.onpointerdown = ({ target }) => void (isChartPressed = target === layer);
    layer.onclick = (event) =>
      isChartPressed && event.target === layer && this.handleChartTap(event);
    layer.onkeydown = (event) => this.handleKey(event);
    queryElement(control, ".add-point").onclick = () => {
      const count = this.rows.length;
      this.addPoint(
        this.options.limits.map(([low, high], axis) =>
          low + (high - low) * (0.1 + 0.8 * ((0.5 + count * SPREAD_INCREMENTS[axis]) % 1))
        ),
      );
      this.focusCurrentPoint();
    };
    queryElement(control, ".delete-point").onclick = () => this.deleteCurrentPoint();
    queryElement(control, ".clear-points").onclick = () => this.commit([]);
    this.classInputs.forEach((input, classIndex) => {
      input.onchange = () => this.isSelected && this.setCurrentClass(classIndex);
    });
    // Of several sets on one chart, the one that was used last receives the taps.
    const activateLayer = () => {
      for (const other of queryElements(layer.parentElement!, ".point-set")) {
        other.classList.toggle("active", other === layer);
      }
    };
    for (const target of [control, layer]) {
      for (const type of ["focusin", "pointerdown"]) target.addEventListener(type, activateLayer);
    }
    addEventListener("pointerdown", ({ target }) => {
      const isInside = [control, layer].some((element) => element.contains(target as Node));
      if (!isInside && this.isSelected) this.select(this.currentIndex, false);
    }, { signal: host.signal });
  }

  render(value: string): void {
    this.rows = decodePoints(value, this.options).slice(0, this.options.maxCount);
    const { layer, rows, options } = this;
    this.currentIndex = Math.max(0, Math.min(this.currentIndex, rows.length - 1));
    this.isSelected &&= rows.length > 0;
    while (layer.children.length < rows.length) {
      layer.append(this.createHandle(layer.children.length));
    }
    while (layer.children.length > rows.length) layer.lastChild!.remove();
    queryElements(layer, "button").forEach((handle, index) => {
      const [x, y, classIndex = 0] = rows[index], isCurrent = index === this.currentIndex;
      const [left, bottom] = this.axes.map(([low, high], axis) =>
        `${100 * (rows[index][axis] - low) / (high - low)}%`
      );
      Object.assign(handle.style, { left, bottom });
      handle.dataset.tone = options.tones[classIndex];
      handle.tabIndex = isCurrent ? 0 : -1;
      handle.classList.toggle("selected", isCurrent && this.isSelected);
      const position = { number: index + 1, count: rows.length, x, y };
      const label = translate("Point {number} of {count}, at {x}, {y}", position);
      handle.setAttribute("aria-label", `${label} ${options.classes[classIndex] ?? ""}`.trim());
    });
  }

  private createHandle(index: number): HTMLElement {
    const handle = createElement("button", { type: "button", className: "point-handle" });
    handle.setAttribute("aria-describedby", this.layer.nextElementSibling!.id);
    let tapTime = -Infinity;
    handle.onpointerdown = (downEvent) => {
      if (downEvent.button) return;
      const wasSelected = this.isSelected && index === this.currentIndex;
      const origin = this.rows[index], start = this.convertToPosition(downEvent);
      let isDragging = false;
      handle.setPointerCapture(downEvent.pointerId);
      this.select(index, false);
      handle.onpointermove = (moveEvent) => {
        const deltas = [moveEvent.pageX - downEvent.pageX, moveEvent.pageY - downEvent.pageY];
        isDragging ||= Math.hypot(...deltas) > DRAG_THRESHOLD_PX;
        if (!isDragging) return;
        const end = this.convertToPosition(moveEvent);
        this.moveCurrentPoint(end.map((value, axis) => origin[axis] + value - start[axis]));
      };
      // Not `dblclick`, which iOS lacks, and which also follows a click that has added this point.
      handle.onpointerup = ({ timeStamp }) => {
        const isDoubleTap = wasSelected && downEvent.timeStamp - tapTime < DOUBLE_TAP_MS;
        tapTime = timeStamp;
        if (isDoubleTap && !isDragging) this.deleteCurrentPoint();
        else this.select(index, !isDragging && !wasSelected);
      };
    };
    handle.onlostpointercapture = () => handle.onpointermove = handle.onpointerup = null;
    // A click without a pointer comes from the keyboard or a screen reader.
    handle.onclick = ({ detail }) => void (detail || this.select(index, !this.isSelected));
    handle.onfocus = () => index === this.currentIndex || this.select(index, false);
    // Otherwise Chromium treats a fast drag as a fling, and consumes the next tap to cancel it.
    handle.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
    return handle;
  }

  private handleChartTap(event: MouseEvent): void {
    const position = this.convertToPosition(event);
    if (!this.isSelected) return this.addPoint(position);
    this.isSelected = false;
    this.moveCurrentPoint(position);
  }

  private handleKey(event: KeyboardEvent): void {
    const { key } = event, { rows, currentIndex } = this;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const indexChange = { PageDown: 1, n: 1, PageUp: -1, p: -1 }[key];
    if (ARROW_DIRECTIONS[key]) {
      const fraction = (event.shiftKey ? 5 : 1) / KEY_STEPS_PER_AXIS;
      this.moveCurrentPoint(
        this.axes.map(([low, high], axis) =>
          rows[currentIndex][axis] + ARROW_DIRECTIONS[key][axis] * fraction * (high - low)
        ),
      );
    } else if (indexChange) {
      this.select((currentIndex + indexChange + rows.length) % rows.length, false);
      this.focusCurrentPoint();
    } else if (key === "Delete" || key === "Backspace") {
      this.deleteCurrentPoint();
      this.focusCurrentPoint();
    } else if (Number(key) - 1 in this.classInputs) this.setCurrentClass(Number(key) - 1);
    else if (key === "Escape" && this.isSelected) this.select(currentIndex, false);
    else return;
    event.preventDefault();
    event.stopPropagation(); // The same keys change the slide.
  }

  private convertToPosition({ clientX, clientY }: MouseEvent): number[] {
    const { left, bottom, width, height } = this.layer.getBoundingClientRect();
    const fractions = [(clientX - left) / width, (bottom - clientY) / height];
    return this.axes.map(([low, high], axis) => low + fractions[axis] * (high - low));
  }

  private addPoint(position: number[]): void {
    const count = this.options.maxCount;
    if (this.rows.length >= count) {
      const message = translate("Use at most {count} points.", { count });
      return setText(queryElement(this.control, ".error"), message);
    }
    const classIndex = this.classInputs.findIndex((input) => input.checked);
    this.currentIndex = this.rows.length;
    this.isSelected = false;
    this.commit([...this.rows, classIndex < 0 ? position : [...position, classIndex]]);
  }

  private moveCurrentPoint(position: number[]): void {
    this.replaceCurrentRow([...position, ...this.rows[this.currentIndex].slice(2)]);
  }

  private setCurrentClass(classIndex: number): void {
    this.classInputs[classIndex].checked = true;
    this.isSelected = false;
    this.replaceCurrentRow([...this.rows[this.currentIndex].slice(0, 2), classIndex]);
  }

  /** Without `Array.with`, which the oldest browsers that run demos lack. */
  private replaceCurrentRow(row: PointRow): void {
    this.commit(this.rows.map((other, index) => index === this.currentIndex ? row : other));
  }

  private deleteCurrentPoint(): void {
    this.isSelected = false;
    this.commit(this.rows.filter((_, index) => index !== this.currentIndex));
  }

  private select(index: number, isSelected: boolean): void {
    this.currentIndex = index;
    this.isSelected = isSelected;
    if (isSelected && this.classInputs.length) this.classInputs[this.rows[index][2]].checked = true;
    this.render(this.host.session.values[this.name]);
  }

  private focusCurrentPoint(): void {
    const handle = this.layer.children[this.currentIndex] as HTMLElement | undefined;
    (handle ?? queryElement(this.control, ".add-point")).focus({ preventScroll: true });
  }

  private commit(rows: PointRow[]): void {
    this.host.set({ [this.name]: encodePoints(rows, this.options) });
    // An unchanged value is not rendered again, but the selection may have changed.
    this.select(this.currentIndex, false);
  }
}

Object.assign(document.currentScript!, { payload: PointEditor });
