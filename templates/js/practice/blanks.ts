// Marks a question's numeric inputs against the expected values that `pycore.practice` renders.
import { createElement, queryElements } from "../core/dom.ts";
import type { Outcome } from "./feedback.ts";
import { type ExpectedAnswer, markResponse } from "./marking.ts";
import { translate } from "../core/translation.ts";

/** `followThrough` has the answers that the student's earlier mistakes imply, by input name. */
export function checkBlanks(
  form: HTMLElement,
  followThrough = new Map<string, ExpectedAnswer>(),
): Outcome {
  const inputs = queryElements<HTMLInputElement>(form, ".blank input");
  const filledInputs = inputs.filter((input) => input.value.trim());
  if (!filledInputs.length) return { mark: "unsure", verdict: translate("Type a number.") };
  const results = filledInputs.map((input) =>
    markInput(form, input, followThrough.get(input.name))
  );
  if (inputs.length === 1) {
    const [{ mark, advice, explanation }] = results;
    const verdict = advice ??
      (mark === "right" ? translate("Right.") : translate("Not right. Try again."));
    return { mark, verdict, details: explanation };
  }
  const countMarks = (mark: string) => results.filter((result) => result.mark === mark).length;
  const details = results.flatMap(({ advice, explanation }, index) => {
    const label = createElement("strong", {}, filledInputs[index].getAttribute("aria-label")!);
    const feedback = advice ? [createElement("p", {}, advice)] : explanation;
    return feedback.length
      ? [createElement("div", { className: "field-feedback" }, label, ...feedback)]
      : [];
  });
  if (countMarks("right") === inputs.length) {
    return { mark: "right", verdict: translate("All right."), details };
  }
  const verdict = translate("{correctCount} of {count} right so far.", {
    correctCount: countMarks("right"),
    count: inputs.length,
  });
  return { mark: countMarks("wrong") ? "wrong" : "unsure", verdict, details };
}

export function readExpectedAnswers(form: HTMLElement, name: string) {
  return queryElements(form, `[data-for="${name}"]`).map((source) => {
    const { value, places, tolerance, right } = source.dataset;
    return {
      value: value === "undefined" ? null : Number(value!.replace(/^(-?)inf$/, "$1Infinity")),
      places: places === undefined ? null : Number(places),
      tolerance: Number(tolerance),
      right: right !== undefined,
      source,
    };
  });
}

function markInput(form: HTMLElement, input: HTMLInputElement, followThrough?: ExpectedAnswer) {
  let { mark, advice, matched } = markResponse(input.value, readExpectedAnswers(form, input.name));
  if (followThrough && markResponse(input.value, [followThrough]).mark === "right") {
    [mark, matched] = ["unsure", undefined];
    advice = translate(
      "Your method is right: this follows from your earlier numbers. Correct those first.",
    );
  }
  input.parentElement!.dataset.mark = mark;
  input.setAttribute("aria-invalid", String(mark !== "right"));
  return {
    mark,
    advice,
    explanation: matched ? [...matched.source.cloneNode(true).childNodes] : [],
  };
}
