// Renders a task's feedback after a check.
import { createElement, getErrorMessage, queryElement, queryElements } from "../core/dom.ts";
import type { Mark } from "./marking.ts";

export interface Outcome {
  mark: Mark;
  verdict: string;
  details?: Node[];
}

export function showOutcome(form: HTMLElement, { mark, verdict, details = [] }: Outcome): void {
  const verdictElement = createElement("p", { className: "verdict" }, verdict);
  verdictElement.dataset.mark = mark;
  queryElement(form, ".feedback").replaceChildren(verdictElement, ...details);
  queryElement(form, ".check-link").hidden = true;
}

/** For a failure of Python or of a download. Links to the check page, which diagnoses it. */
export function showFailure(form: HTMLElement, error: unknown): void {
  showOutcome(form, { mark: "unsure", verdict: getErrorMessage(error) });
  queryElement(form, ".check-link").hidden = false;
}

/** If `editedInput` is in a blank, the other blanks keep their marks. */
export function clearOutcome(form: HTMLElement, editedInput?: HTMLElement): void {
  queryElement(form, ".feedback").replaceChildren();
  queryElement(form, ".check-link").hidden = true;
  for (const explanation of queryElements(form, ".choice .choice-feedback")) {
    explanation.hidden = true;
  }
  const blank = editedInput?.closest<HTMLElement>(".blank");
  for (const markedElement of blank ? [blank] : queryElements(form, "[data-mark]")) {
    delete markedElement.dataset.mark;
    queryElement(markedElement, "input").removeAttribute("aria-invalid");
  }
}
