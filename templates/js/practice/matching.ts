// Finds the task that a saved entry belongs to after an edit has changed the task's key. A false
// match is worse than no match, so ambiguous entries stay unmatched.
import { classifyEdit, isAtMost } from "./edits.ts";
import type { Fingerprint } from "../python/messages.ts";
import type { Entry } from "./entry.ts";
import { mapFields } from "./fields.ts";

export type Fingerprints = Map<string, Fingerprint>;

const MIN_SIMILARITY = 0.5;
/** Too small to outweigh a changed word: the file name only breaks ties. */
const FILE_NAME_BONUS = 1e-4;

/** The key of the one task in `tasks` that the orphaned `entry` clearly belongs to. */
export function findMatch(entry: Entry, tasks: Fingerprints): string | undefined {
  if (!entry.fingerprint) return undefined;
  const siblings = entry.siblings ?? {};
  // A sibling that is gone may have a new key too. A candidate must match better than it did.
  const minScore = Object.entries(siblings)
    .reduce((max, [key, score]) => tasks.has(key) ? max : Math.max(max, score), 0);
  const [best, second] = scoreTasks(entry.fingerprint, tasks)
    .filter(([key, score]) => !(key in siblings) && score > minScore)
    .sort((a, b) => b[1] - a[1]);
  return best && best[1] !== second?.[1] ? best[0] : undefined;
}

/** The other tasks that could later be mistaken for the task `key`. */
export function findSiblings(key: string, tasks: Fingerprints): Record<string, number> {
  const scores = scoreTasks(tasks.get(key)!, tasks, { ignorePage: true });
  return Object.fromEntries(scores.filter(([other]) => other !== key));
}

function scoreTasks(saved: Fingerprint, tasks: Fingerprints, { ignorePage = false } = {}) {
  const pageExists = !ignorePage && [...tasks.values()].some(({ page }) => page === saved.page);
  return [...tasks].flatMap(([key, task]): [string, number][] => {
    const score = scoreMatch(saved, task, !pageExists || task.page === saved.page);
    return score ? [[key, score]] : [];
  });
}

/** 0 if `task` cannot be an edited `saved`. `isSamePage` also holds if the page was renamed. */
function scoreMatch(saved: Fingerprint, task: Fingerprint, isSamePage: boolean): number {
  if (saved.kind !== task.kind) return 0;
  const hasSameId = !!saved.id && saved.id === task.id;
  const hasSameSolution = !!saved.solution && saved.solution === task.solution;
  const hasSameAnswers = hasAnswerSubset(saved, task);
  if (!isSamePage && !hasSameAnswers) return 0;
  const edit = classifyEdit(saved.text, task.text), isSimilar = edit.similarity >= MIN_SIMILARITY;
  const isMatch = (hasSameId && hasSameAnswers && (isSamePage || isSimilar)) ||
    (hasSameSolution && (isSimilar || !["open", "choice", "numbers"].includes(task.kind))) ||
    (hasSameAnswers && (isAtMost(edit, "minor") || (isSimilar && isAtMost(edit, "insertion")))) ||
    (isAtMost(edit, "typo") && hasSameFields(saved, task));
  if (!isMatch) return 0;
  const hasSameFileName = saved.page.split("/").at(-1) === task.page.split("/").at(-1);
  return 1 + edit.similarity + Number(hasSameId) + Number(hasSameFileName) * FILE_NAME_BONUS;
}

/** Whether one task's correct answers include the other's, as after a row is added or removed. */
function hasAnswerSubset(...fingerprints: Fingerprint[]): boolean {
  const [subset, superset] = fingerprints
    .map(({ answers, fields }) => [...answers, ...Object.values(fields).map(([, hash]) => hash)])
    .map((hashes) => hashes.filter(Boolean))
    .sort((a, b) => a.length - b.length);
  return subset.every((hash) => superset.includes(hash));
}

/** "Which is true?" with other choices is another question. */
function hasSameFields(saved: Fingerprint, task: Fingerprint): boolean {
  const fieldCount = Object.keys(saved.fields).length;
  return !fieldCount || mapFields(saved, task).size > fieldCount / 2;
}
