// Formats the feedback for an exercise's test report.
import { createElement } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import type { ExerciseReport } from "../python/messages.ts";
import type { Outcome } from "./feedback.ts";

export function formatExerciseReport(report: ExerciseReport, caseCount: number): Outcome {
  const rows = Object.entries({
    [translate("Test")]: report.call,
    [translate("Expected")]: report.expected,
    [translate("Your result")]: report.actual,
    [translate("Error")]: report.error,
    [translate("Printed")]: report.printed,
  }).filter(([, text]) => text).flatMap(([name, text]) => [
    createElement("dt", {}, name),
    createElement("dd", {}, createElement("pre", { tabIndex: 0 }, createElement("code", {}, text))),
  ]);
  const details = [
    ...rows.length ? [createElement("dl", {}, ...rows)] : [],
    ...report.advice ? [createElement("p", {}, report.advice)] : [],
  ];
  if (report.passed === caseCount) {
    const verdict = caseCount === 1
      ? translate("The test passes.")
      : translate("All {count} tests pass.", { count: caseCount });
    return { mark: "right", verdict, details };
  }
  const verdict = report.call
    ? translate("Test {number} of {count} fails.", { number: report.passed + 1, count: caseCount })
    : translate("Your code could not run.");
  return { mark: "wrong", verdict, details };
}
