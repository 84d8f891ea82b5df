// Marks a question's choices, and shows the explanations of the selected ones.
import { queryElement, queryElements } from "../core/dom.ts";
import type { Outcome } from "./feedback.ts";
import { translate } from "../core/translation.ts";

export function checkChoices(form: HTMLElement): Outcome {
  const selectedInputs = queryElements(form, ".choice input:checked");
  if (!selectedInputs.length) {
    return { mark: "unsure", verdict: translate("Choose an answer first.") };
  }
  for (const input of selectedInputs) {
    const choice = input.closest<HTMLElement>(".choice")!;
    const explanation = queryElement(choice, ".choice-feedback");
    choice.dataset.mark = "right" in input.dataset ? "right" : "wrong";
    explanation.hidden = false;
  }
  if (selectedInputs.some((input) => !("right" in input.dataset))) {
    return { mark: "wrong", verdict: translate("Not right. Try again.") };
  }
  return form.querySelector(".choice [data-right]:not(:checked)")
    ? { mark: "unsure", verdict: translate("Right so far, but there is more to choose.") }
    : { mark: "right", verdict: translate("Right.") };
}
