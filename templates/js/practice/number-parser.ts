// Parses typed numeric answers. Plain numbers must parse as they do in `pycore.demo`.
import { translate } from "../core/translation.ts";

const GROUPED_DIGITS = /^[+-]?[1-9]\d{0,2}([, ]\d{3})+(\.\d*)?$/;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const SUPERSCRIPT_EXPONENT = /([xX×*] *10)([⁺⁻]?[⁰¹²³⁴-⁹]+)/g;
const POWER_OF_TEN = / *[x×*] *10(?:\^|\*\*)(?=[+-]?\d+$)/;
const VULGAR_FRACTION = /^[+−-]?[¼-¾⅐-⅞]$/;
const UNDEFINED = /^(undefined|not defined|nan|未定义|无定义)\.?$/;
const INFINITE = /^[+-]?(inf|infinity|infinite|∞|无穷大?)$/;
const PERCENTAGE = /^(.+?) *(?:%|per ?cent)$/;
const QUOTIENT = /^(.+)(?:[/⁄÷:∶]| to )(.+)$/;
const CURRENCY_PREFIX = /^([+-]?)(?:\p{Sc}|gbp|usd|eur|cny|rmb) *(.+)$/u;
const CURRENCY_SUFFIX =
  /^(.+?) *(?:\p{Sc}|gbp|usd|eur|cny|rmb|yuan|(?:pound|dollar|euro)s?|元|英镑)$/u;
const WITH_UNIT = /^[+-]?[\d.,]*\d *(?!e$)[\p{L}°]+$/u;
const MAX_LENGTH = 40;

/** Its message is a sentence for the student. */
export class NumberParseError extends Error {}

/** Parses each side of "F1 = 2/11 = 0.18". Earlier sides that are not numbers are skipped. */
export function parseEquation(response: string, allowsGrouping: boolean): (number | null)[] {
  validateLength(response);
  const sides = response.split(/[=＝≈]/), result = parseAnswer(sides.pop()!, allowsGrouping);
  const earlierValues = sides.flatMap((side) => {
    try {
      return [parseAnswer(side, allowsGrouping)];
    } catch (error) {
      if (error instanceof NumberParseError) return [];
      throw error;
    }
  });
  return [...earlierValues, result];
}

/**
 * Returns null for "undefined". With `allowsGrouping`, 1,000 is 1000; otherwise it is ambiguous.
 */
export function parseAnswer(response: string, allowsGrouping: boolean): number | null {
  validateLength(response);
  const text = normalizeText(response.trim());
  if (!text) throw new NumberParseError(translate("Type a number."));
  if (UNDEFINED.test(text)) return null;
  if (INFINITE.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const currencyMatch = text.match(CURRENCY_PREFIX) ?? text.match(CURRENCY_SUFFIX);
  if (currencyMatch) return parseNumber(currencyMatch.slice(1).join(""), true, text);
  const percentage = text.match(PERCENTAGE), quotient = text.match(QUOTIENT);
  if (percentage) return parseNumber(percentage[1], false, text) / 100;
  if (WITH_UNIT.test(text)) {
    throw new NumberParseError(translate("Type only the number, with no unit."));
  }
  if (!quotient) return parseNumber(text, allowsGrouping, text);
  const [numerator, denominator] = quotient.slice(1).map((part) => parseNumber(part, true, text));
  if (numerator && !denominator) {
    throw new NumberParseError(translate("That divides by 0. Type “undefined” or “infinity”."));
  }
  return denominator ? numerator / denominator : null;
}

function validateLength(response: string): void {
  if ([...response].length > MAX_LENGTH) {
    throw new NumberParseError(translate("That is too long for a number."));
  }
}

function normalizeText(text: string): string {
  // NFKC would turn 10² into 102, and 1½ into 11/2.
  if (/\p{No}/u.test(text.replace(SUPERSCRIPT_EXPONENT, "")) && !VULGAR_FRACTION.test(text)) {
    throw new NumberParseError(translate("Type “{text}” as a decimal.", { text }));
  }
  return text.replace(SUPERSCRIPT_EXPONENT, "$1^$2").normalize("NFKC").replace(/[−–]/g, "-")
    .replace(/。/g, ".").trim().toLowerCase();
}

function parseNumber(part: string, allowsGrouping: boolean, fullText: string): number {
  let text = part.trim();
  if (GROUPED_DIGITS.test(text)) {
    const ungrouped = text.replace(/[, ]/g, "");
    if (!allowsGrouping && /^[^,.]*,[^,.]*$/.test(text)) {
      throw new NumberParseError(
        translate("Type {ungrouped} or {decimal}: {text} can mean both.", {
          ungrouped,
          decimal: text.replace(",", "."),
          text,
        }),
      );
    }
    text = ungrouped;
  }
  text = text.replace(POWER_OF_TEN, "e").replace(",", ".");
  if (!DECIMAL.test(text)) {
    throw new NumberParseError(translate("“{text}” is not a number.", { text: fullText }));
  }
  return Number(text);
}
