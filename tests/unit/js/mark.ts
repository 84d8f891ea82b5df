// Runs the browser's marking on a batch of cases from standard input.
import { type ExpectedAnswer, markResponse } from "../../../templates/js/practice/marking.ts";
import { parseAnswer } from "../../../templates/js/practice/number-parser.ts";

function parseOrGetError(response: string) {
  try {
    return parseAnswer(response, false);
  } catch (error) {
    return (error as Error).message;
  }
}

// JSON has no infinity, so it arrives as a string.
const cases = JSON.parse(
  await new Response(Deno.stdin.readable).text(),
  (key, value) => key === "value" && typeof value === "string" ? Number(value) : value,
);
const results = cases.map(([response, expected]: [string, ExpectedAnswer[] | null]) =>
  expected ? markResponse(response, expected) : parseOrGetError(response)
);
console.log(JSON.stringify(results));
