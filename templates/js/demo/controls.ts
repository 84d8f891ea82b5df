// Binds each kind of control to its value. The named input always holds the serialized value.
import { queryElement, queryElements, setText } from "../core/dom.ts";
import type { ControlValues, EncodedFrame } from "../python/messages.ts";
import { bindPointHandle } from "./handles.ts";
import { bindChecklist, bindSelect, renderOptions } from "./options.ts";
import { bindPlayback } from "./playback.ts";
import { bindPoints } from "./points.ts";
import { renderScale, withScale } from "./scale.ts";
import type { DemoSession } from "./session.ts";
import { bindSweepButton } from "./sweep.ts";
import { keepFocusAboveTray, TRAY_MEDIA_QUERY } from "./tray.ts";
import { bindFileInput, type FileUploads } from "./uploads.ts";

/** The part of a demo that its controls use. */
export interface ControlHost {
  root: HTMLElement;
  signal: AbortSignal;
  session: DemoSession;
  uploads: FileUploads;
  set(values: ControlValues): void;
  setFile(name: string, uploadId: string): void;
  press(name: string): void;
}

/** Adds a control's event handlers, and returns the function that renders a value in it. */
export type ControlBinder = (
  control: HTMLElement,
  name: string,
  host: ControlHost,
) => (value: string) => void;

/** The kinds whose options come from the frame. */
export const LIST_KINDS = ["select", "checklist"];

const bindTextInput: ControlBinder = (control, name, host) => {
  const input = queryElement<HTMLInputElement>(control, "input[name]");
  input.oninput = input.onchange = () => host.set({ [name]: input.value });
  return (value) => setInputValue(input, value);
};

/** Skips an unchanged `value`, as assigning it would move the caret. */
function setInputValue(input: HTMLInputElement, value: string): void {
  if (input.value !== value) input.value = value;
}

const bindSlider: ControlBinder = (control, name, host) => {
  const renderText = bindTextInput(control, name, host);
  const textInput = queryElement<HTMLInputElement>(control, "input[name]");
  const range = queryElement<HTMLInputElement>(control, "[type=range]");
  const stops = range.dataset.stops!.split(" ");
  const setStop = (stop: string | undefined) => stop && host.set({ [name]: stop });
  range.oninput = () => setStop(stops[range.valueAsNumber]);
  textInput.onkeydown = (event) => {
    const currentValue = Number(textInput.value);
    if (event.key === "ArrowUp") setStop(stops.find((stop) => Number(stop) > currentValue));
    else if (event.key === "ArrowDown") {
      setStop(stops.findLast((stop) => Number(stop) < currentValue));
    } else return;
    event.preventDefault();
  };
  const button = control.querySelector<HTMLElement>(".sweep");
  if (button) bindSweepButton(button, range, host, (index) => setStop(stops[index]));
  return (value) => {
    renderText(value);
    const distances = stops.map((stop) => Math.abs(Number(stop) - Number(value)));
    const nearestIndex = distances.indexOf(Math.min(...distances));
    if (value && nearestIndex >= 0) range.valueAsNumber = nearestIndex;
    range.setAttribute("aria-valuetext", value);
  };
};

const bindButton: ControlBinder = (control, name, host) => {
  queryElement(control, "button").onclick = () => host.press(name);
  return () => {};
};

const BINDERS_BY_KIND: Record<string, ControlBinder> = {
  slider: withScale(bindSlider),
  file: bindFileInput,
  select: bindSelect,
  checklist: bindChecklist,
  action: bindButton,
  pins: bindTextInput,
  text: bindTextInput,
  playback: bindPlayback,
  points: bindPoints,
  seed(...args) {
    bindButton(...args);
    return bindTextInput(...args);
  },
  point(...args) {
    const renderers = [bindTextInput(...args), bindPointHandle(...args)];
    return (value) => renderers.forEach((render) => render(value));
  },
  toggle(control, name, host) {
    const input = queryElement<HTMLInputElement>(control, "input");
    input.onchange = () => host.set({ [name]: String(input.checked) });
    return (value) => input.checked = value === "true";
  },
  choice(control, name, host) {
    const inputs = queryElements<HTMLInputElement>(control, "input");
    for (const input of inputs) input.onchange = () => host.set({ [name]: input.value });
    return (value) => inputs.forEach((input) => input.checked = input.value === value);
  },
  counts(control, name, host) {
    const renderText = bindTextInput(control, name, host);
    const cells = queryElements<HTMLInputElement>(control, "td input");
    control.addEventListener("input", ({ target }) => {
      if (!cells.some((cell) => cell === target)) return;
      host.set({ [name]: cells.map((cell) => cell.value.replaceAll(";", "")).join(";") });
    });
    return (value) => {
      renderText(value);
      cells.forEach((cell, index) => setInputValue(cell, value.split(";")[index] ?? ""));
    };
  },
};

export class Controls {
  private controls;
  private renderedValues: ControlValues = {};
  private firstInvalidName = "";

  constructor(private host: ControlHost) {
    queryElement(host.root, "form").onsubmit = (event) => event.preventDefault();
    this.controls = queryElements(host.root, "[data-control]").map((control) => {
      const { control: name = "", kind = "" } = control.dataset;
      return { control, name, kind, render: BINDERS_BY_KIND[kind](control, name, host) };
    });
    for (const field of queryElements(host.root, "[data-fixed] :is(input, button, select)")) {
      field.setAttribute("disabled", "");
    }
    for (const toggle of this.getGroupToggles()) {
      toggle.onclick = () => this.setGroupExpanded(toggle, !isGroupExpanded(toggle));
    }
    this.resetGroups();
    TRAY_MEDIA_QUERY.addEventListener("change", () => this.resetGroups(), { signal: host.signal });
    keepFocusAboveTray(host.root);
    queryElement<HTMLFieldSetElement>(host.root, "fieldset").disabled = false;
  }

  renderValues(values: ControlValues): void {
    for (const { name, render } of this.controls) {
      if (values[name] !== this.renderedValues[name]) render(values[name]);
    }
    this.renderedValues = { ...values };
  }

  getNamesByKind(...kinds: string[]): string[] {
    return this.controls.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name);
  }

  /** `values` produced `frame`. A control that has changed since then is skipped. */
  renderOptions(frame: EncodedFrame, values: ControlValues): void {
    for (const { control, name, kind } of this.controls) {
      if (values[name] !== this.renderedValues[name]) continue;
      if (LIST_KINDS.includes(kind)) renderOptions(control, frame.options[name]);
      else renderScale(control, frame.options[name]);
    }
  }

  renderErrors(errors: Record<string, string>): void {
    for (const { control, name } of this.controls) {
      const errorElement = control.querySelector(".error"), error = errors[name] ?? "";
      if (!errorElement || errorElement.textContent === error) continue;
      setText(errorElement, error);
      for (const input of queryElements(control, "input")) {
        input.setAttribute("aria-invalid", `${!!error}`);
      }
    }
    // An error in a collapsed group would be invisible.
    const [firstName = ""] = Object.keys(errors);
    const group = this.controls.find(({ name }) => name === firstName)?.control.closest(".group");
    if (group && firstName !== this.firstInvalidName) {
      this.setGroupExpanded(group.previousElementSibling!, true);
    }
    this.firstInvalidName = firstName;
  }

  private getGroupToggles = () => queryElements(this.host.root, ".group-toggle");

  /** The stylesheet decides which groups start expanded, which avoids a layout shift. */
  private resetGroups(): void {
    for (const toggle of this.getGroupToggles()) {
      toggle.removeAttribute("aria-expanded");
      toggle.setAttribute("aria-expanded", String(isGroupExpanded(toggle)));
    }
  }

  private setGroupExpanded(toggle: Element, shouldExpand: boolean): void {
    // The tray fits only one expanded group.
    if (TRAY_MEDIA_QUERY.matches) {
      this.getGroupToggles().forEach((other) => other.setAttribute("aria-expanded", "false"));
    }
    toggle.setAttribute("aria-expanded", String(shouldExpand));
  }
}

const isGroupExpanded = (toggle: Element) =>
  getComputedStyle(toggle.nextElementSibling!).display !== "none";
