// Compares a typed number with a question's expected answers. The Moodle export must accept the
// same ranges as `isAccepted`.
import { NumberParseError, parseEquation } from "./number-parser.ts";
import { translate } from "../core/translation.ts";

/** "unsure" prompts for another attempt without marking the response correct or incorrect. */
export type Mark = "right" | "wrong" | "unsure";

/** Mirrors the expected answers of `pycore.practice`. */
export interface ExpectedAnswer {
  value: number | null;
  places: number | null;
  tolerance: number;
  right: boolean;
}

interface MarkResult<Answer> {
  mark: Mark;
  matched?: Answer;
  advice?: string;
}

const RELATIVE_EPSILON = 1e-12;
/** A rounding whose relative error is larger than this is not called close. */
const MAX_CLOSE_ERROR = 0.15;
/** Beyond this, advice counts significant figures. */
const MAX_ADVISED_PLACES = 6;

/** The number on each side of any = sign. Throws `NumberParseError`. */
export const parseResponse = (response: string, [{ value }]: ExpectedAnswer[]) =>
  parseEquation(response, Number.isInteger(value) && value !== 1);

/** `expected` starts with the primary answer, and lists correct values before incorrect ones. */
export function markResponse<Answer extends ExpectedAnswer>(
  response: string,
  expected: Answer[],
): MarkResult<Answer> {
  let numbers: (number | null)[];
  try {
    numbers = parseResponse(response, expected);
  } catch (error) {
    if (error instanceof NumberParseError) return { mark: "unsure", advice: error.message };
    throw error;
  }
  const lastSide = response.normalize("NFKC").toLowerCase().split(/[=≈]/).pop()!;
  const results = numbers.map((number) => markNumber(number, lastSide, expected));
  const hasMark = (mark: Mark) => results.some((result) => result.mark === mark);
  if (hasMark("right") && hasMark("wrong")) {
    return { mark: "unsure", advice: translate("The two sides of your = sign are not equal.") };
  }
  return results[results.length - 1];
}

function markNumber<Answer extends ExpectedAnswer>(
  number: number | null,
  text: string,
  expected: Answer[],
): MarkResult<Answer> {
  const matched = expected.find((item) => isAccepted(number, item));
  if (matched) return { mark: matched.right ? "right" : "wrong", matched };
  if (number === null) return { mark: "wrong" };
  const advice = getAdvice(number, text, expected);
  if (advice) return { mark: "unsure", advice };
  return { mark: "wrong", matched: expected.find((item) => !item.right && isClose(number, item)) };
}

/** For a `number` that is not accepted, but may come from the correct calculation. */
function getAdvice(number: number, text: string, expected: ExpectedAnswer[]): string | undefined {
  const [answer] = expected, isPercentage = /%|cent/.test(text);
  const closeAnswer = expected.find((item) => item.right && isClose(number, item));
  if (closeAnswer) {
    // More digits would not help a student who has typed enough of them.
    if (!isCoarseRounding(number, closeAnswer)) {
      return translate("Close. Check your last digit, and round only at the end.");
    }
    const precision = formatPrecision(closeAnswer.value!, closeAnswer.places!, isPercentage);
    return translate("Close. Give at least {precision}, and round only at the end.", { precision });
  }
  if (answer.value === null) return undefined;
  const figureCount = text.match(/^\s*\S?(\d[.,]\d+) *[ex×*]/)?.[1].replace(/\D/, "").length;
  if (figureCount && answer.places === null && !answer.tolerance) {
    const places = figureCount - 1 - getExponent(answer.value);
    if (isRounding(number, answer.value, places)) return translate("Close. Give every digit.");
  }
  const isProportion = Math.abs(answer.value) <= 1;
  if (isProportion && !isPercentage && !/[/:]/.test(text) && isAccepted(number / 100, answer)) {
    return translate("If that is a percentage, add the % sign.");
  }
  if (!isProportion && isPercentage && isAccepted(number * 100, answer)) {
    return translate("Type the number without the % sign.");
  }
  return undefined;
}

function formatPrecision(value: number, places: number, isPercentage: boolean): string {
  if (places < 0 || places > MAX_ADVISED_PLACES) {
    return translate("{count} significant figures", { count: places + getExponent(value) + 1 });
  }
  const precision = places === 1
    ? translate("1 decimal place")
    : translate("{count} decimal places", { count: places });
  return isPercentage && places > 2
    ? translate("{precision} ({count} in a percentage)", { precision, count: places - 2 })
    : precision;
}

function isAccepted(number: number | null, { value, places, tolerance }: ExpectedAnswer): boolean {
  if (number === null || value === null || !isFinite(value)) return number === value;
  if (places === null) {
    // In a long integer, `RELATIVE_EPSILON` would hide an incorrect last digit.
    const isInteger = Number.isSafeInteger(value) && !tolerance;
    return isWithinTolerance(number, value, tolerance) &&
      (!isInteger || Math.abs(number - value) < 0.5);
  }
  if (isRounding(number, value, places)) return true;
  // With extra digits, the first may be truncated or rounded, and the others are not checked.
  const [typedUnits, valueUnits] = [number, value].map((x) => truncateToUnits(x, places + 2));
  return Math.abs(typedUnits - valueUnits) <= 5 ||
    Math.trunc(typedUnits / 10) === Math.trunc(valueUnits / 10);
}

/** Whether `number` is rounded too coarsely, or is off by less than one unit in the last place. */
function isClose(number: number, expected: ExpectedAnswer): boolean {
  const { value, places } = expected;
  if (value === null || places === null) return false;
  return (isCoarseRounding(number, expected) || Math.abs(number - value) < 0.99 * 10 ** -places) &&
    isWithinTolerance(number, value, MAX_CLOSE_ERROR * Math.abs(value));
}

/** Whether `number` is `value` rounded to fewer than `places`. */
function isCoarseRounding(number: number, { value, places }: ExpectedAnswer): boolean {
  if (!value || places === null) return false;
  const minPlaces = places < 0 ? -getExponent(value) : 0;
  return Array.from({ length: places - minPlaces }, (_, index) => minPlaces + index)
    .some((fewerPlaces) => isRounding(number, value, fewerPlaces));
}

function isRounding(number: number, value: number, places: number): boolean {
  const units = number * 10 ** places;
  return isWithinTolerance(units, Math.round(units), 0) &&
    isWithinTolerance(number, value, 10 ** -places / 2);
}

function isWithinTolerance(number: number, value: number, tolerance: number): boolean {
  return Math.abs(number - value) <= tolerance + RELATIVE_EPSILON * Math.abs(value);
}

/** The factor offsets float error, as in 0.57 × 100 = 56.99999999999999. */
function truncateToUnits(number: number, places: number): number {
  return Math.trunc(number * 10 ** places * (1 + 1e-14));
}

function getExponent(number: number): number {
  return Number(number.toExponential().split("e")[1]);
}
