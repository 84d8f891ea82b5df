// Reads and marks students' answers for the class report, with the code that the pages use.
import { isEmpty, parseEntry, parseFingerprint, type Work } from "../js/practice/entry.ts";
import {
  type ExpectedAnswer,
  markResponse,
  parseResponse as parseNumbers,
} from "../js/practice/marking.ts";
import { findMatch, type Fingerprints } from "../js/practice/matching.ts";
import { upgradeEntry } from "../js/practice/merging.ts";
import { parseResponse } from "../js/scorm/response.ts";
import { handleRequest } from "./io.ts";

interface Request {
  fingerprints: Record<string, unknown>;
  /** For each student, by task key: an entry of a work file, or an interaction's response. */
  submissions: Record<string, unknown>[];
  numbers: [response: string, expected: ExpectedAnswer[]][];
}
type Answer = [key: string, first: Work, last: Work | null];

/** Null if the answer is corrupt, or belongs to no current task. */
function readAnswer(key: string, value: unknown, tasks: Fingerprints): Answer | null | undefined {
  if (typeof value === "string") {
    const work = tasks.has(key) && parseResponse(value, tasks.get(key)!);
    return work ? [key, work, null] : null;
  }
  const saved = parseEntry(value);
  if (saved?.fingerprint?.kind === "cell") return undefined;
  if (saved && isEmpty(saved) && !saved.done && !saved.first) return undefined;
  const target = tasks.has(key) ? key : saved && findMatch(saved, tasks);
  if (!saved || !target) return null;
  const entry = upgradeEntry(saved, { fingerprint: tasks.get(target)!, isCorrect: () => false });
  const isSelfReported = ["exercise", "goal"].includes(entry.fingerprint!.kind);
  const last = isSelfReported ? { passed: entry.done ? "yes" : "no" } : entry.work;
  return [target, entry.first?.work ?? last, last];
}

/** Whether it is correct, the index of the matching answer, and the number as a text. */
function markNumber([response, expected]: Request["numbers"][number]) {
  const { mark, matched, advice } = markResponse(response, expected);
  // Each rounding of one typical mistake counts as the same answer.
  const number = matched ? matched.value : advice ? null : parseNumbers(response, expected).at(-1);
  const text = typeof number === "number" ? `${Number(number.toPrecision(6))}` : response.trim();
  return [mark === "right", matched ? expected.indexOf(matched) : null, text];
}

await handleRequest(({ fingerprints, submissions, numbers }: Request) => {
  const tasks: Fingerprints = new Map(
    Object.entries(fingerprints).map(([key, value]) => [key, parseFingerprint(value)!]),
  );
  for (const [, expected] of numbers) {
    // JSON has no Infinity, so values arrive as text.
    for (const item of expected) item.value &&= Number(item.value);
  }
  return {
    submissions: submissions.map((answers) =>
      Object.entries(answers).map(([key, value]) => readAnswer(key, value, tasks))
        .filter((answer) => answer !== undefined)
    ),
    numbers: numbers.map(markNumber),
  };
});
