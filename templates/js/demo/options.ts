// Controls whose options come from the frame. A value is an option's id, never its label.
import { createElement, queryElement, queryElements } from "../core/dom.ts";
import type { ControlOptions } from "../python/messages.ts";
import type { ControlBinder } from "./controls.ts";
import { translate } from "../core/translation.ts";

const EMPTY_SELECTION = "none";

interface ListState {
  /** "" until the user selects an option. */
  value: string;
  setValue(value: string): void;
  /** The labels of the options that the last frame used. */
  selectedLabels: string[];
  /** The user's selection from before the file was reopened. */
  retainedLabels?: string[];
}

const states = new WeakMap<HTMLElement, ListState>();
const renderedLabels = new WeakMap<HTMLElement, string>();

function createListBinder(readValue: (control: HTMLElement) => string): ControlBinder {
  return (control, name, host) => {
    const setValue = (value: string) => host.set({ [name]: value });
    const state: ListState = { value: "", setValue, selectedLabels: [] };
    states.set(control, state);
    control.onchange = () => {
      state.retainedLabels = undefined;
      setValue(readValue(control));
    };
    // The selection is rendered from the frame, so the value is only recorded.
    return (value) => state.value = value;
  };
}

export const bindSelect = createListBinder((control) =>
  queryElement<HTMLSelectElement>(control, "select").value
);

export const bindChecklist = createListBinder((control) =>
  queryElements<HTMLInputElement>(control, ":checked").map((checkbox) => checkbox.value).join(
    ".",
  ) || EMPTY_SELECTION
);

const getStates = (root: HTMLElement) =>
  queryElements(root, "[data-control]").flatMap((control) => states.get(control) ?? []);

/** Retains the selections by label, since an edited file may renumber its options. */
export function retainChoices(root: HTMLElement): void {
  for (const state of getStates(root)) {
    if (state.value) state.retainedLabels ??= state.selectedLabels;
  }
}

export function releaseChoices(root: HTMLElement): void {
  for (const state of getStates(root)) state.retainedLabels = undefined;
}

/** Sets the value to the options with the retained labels, or clears it if none is offered. */
function restoreChoice(state: ListState, options: ControlOptions): void {
  const labels = state.retainedLabels;
  if (!labels?.length) return;
  const matches = options.labels.filter(([, label]) => labels.includes(label));
  const value = matches.map(([optionId]) => optionId).join(".");
  // Deferred, because the demo is still applying the frame.
  if (value !== state.value) queueMicrotask(() => state.setValue(value));
}

/** Hides a control for which the frame has no options. */
export function renderOptions(control: HTMLElement, options: ControlOptions | undefined): void {
  control.hidden = !options?.labels.length;
  if (!options) return;
  const state = states.get(control)!;
  const selected = options.labels.filter(([optionId]) => options.chosen.includes(optionId));
  if (selected.length || state.value === EMPTY_SELECTION) {
    state.selectedLabels = selected.map(([, text]) => text);
  }
  restoreChoice(state, options);
  const list = queryElement(control, "[data-options]"), labels = JSON.stringify(options.labels);
  // Rebuilding an unchanged list would blur it, or close its dropdown.
  if (renderedLabels.get(list) !== labels) {
    renderedLabels.set(list, labels);
    const name = control.dataset.control;
    list.replaceChildren(
      ...options.labels.map(([value, label]) =>
        list instanceof HTMLSelectElement ? new Option(label, value) : createElement(
          "label",
          {},
          createElement("input", { type: "checkbox", name, value }),
          label,
        )
      ),
    );
  }
  if (list instanceof HTMLSelectElement) renderSelection(list, options.chosen[0]);
  for (const checkbox of queryElements<HTMLInputElement>(list, "input")) {
    checkbox.checked = options.chosen.includes(checkbox.value);
  }
}

/** An empty `value` shows a placeholder and marks the list as invalid. */
function renderSelection(list: HTMLSelectElement, value = ""): void {
  const placeholder = list.querySelector("option[value='']");
  if (value) placeholder?.remove();
  else if (!placeholder) {
    list.prepend(createElement("option", { value: "", disabled: true }, translate("Choose…")));
  }
  if (list.value !== value) list.value = value;
  list.setAttribute("aria-invalid", String(!value));
}
