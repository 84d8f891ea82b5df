// The saved state of one task, and its validation. Storage, an LMS and a file can hold anything.
import type { Fingerprint } from "../python/messages.ts";

/** What the student typed or chose, by field name. */
export type Work = Record<string, string>;

export interface Version {
  work: Work;
  /** When the work last changed, in milliseconds since 1970. */
  at?: number;
}

export interface Attempt extends Version {
  isCorrect: boolean;
}

export interface Entry extends Version {
  /** Stays true until a reset, or until the task's correct answer changes. */
  done: boolean;
  /** The first answer that was marked right or wrong, for the class report. */
  first?: Attempt;
  /** `done` was revoked because the correct answer changed. */
  revoked?: boolean;
  /** The task as it was when the work was saved. */
  fingerprint?: Fingerprint;
  /** The match scores of similar tasks that existed beside this one, by key. */
  siblings?: Record<string, number>;
  /** The catalog that this entry was last reconciled with. */
  catalog?: string;
  /** Versions that a merge or an edit of the task replaced. */
  history?: Version[];
  /** `at` of a version that only another device holds. */
  remoteAt?: number;
  /** A generated variant as HTML. `parseEntry` drops it unless the source is trusted. */
  cache?: string;
  /** The build whose generator made `cache`. */
  cacheBuild?: string;
}

/** Prefixes the label of a field whose input or choice was removed, to form its name. */
export const DETACHED_PREFIX = "~";
const METADATA_FIELDS = ["checked", "seed", "promptHash", "answerHash"];
const MAX_TIMESTAMP = 8.64e15;
/** Matching fields takes quadratic time, so their number in untrusted input is bounded. */
const MAX_FIELD_COUNT = 1000;

export const isTaskKey = (key: string) => /^[0-9a-f]{8}$/.test(key);

/** The fields that the student filled in. */
export const getAnswerFields = (work: Work) =>
  Object.entries(work).filter(([name]) => !METADATA_FIELDS.includes(name));

export const isEmpty = (entry: Entry) =>
  ![entry, ...entry.history ?? []].some(({ work }) => getAnswerFields(work).length);

export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text!);
  } catch {
    return undefined;
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isString = (value: unknown) => typeof value === "string";

export const isStringArray = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every(isString);

export const parseTimestamp = (value: unknown) =>
  typeof value === "number" && value > 0 && value < MAX_TIMESTAMP ? Math.floor(value) : undefined;

/** Undefined if `value` is malformed. Only this browser's own storage is `trusted`. */
export function parseEntry(value: unknown, { trusted = false } = {}): Entry | undefined {
  const version = parseVersion(value);
  if (!version || !isRecord(value) || typeof value.done !== "boolean") return undefined;
  const { done, revoked, siblings, history, remoteAt } = value;
  const entry: Entry = { done, ...version, fingerprint: parseFingerprint(value.fingerprint) };
  const first = parseVersion(value.first);
  if (first) entry.first = { ...first, isCorrect: (value.first as Attempt).isCorrect === true };
  if (revoked === true) entry.revoked = true;
  if (isRecord(siblings) && Object.values(siblings).every(Number.isFinite)) {
    entry.siblings = siblings as Record<string, number>;
  }
  if (Array.isArray(history)) entry.history = history.flatMap((item) => parseVersion(item) ?? []);
  entry.remoteAt = parseTimestamp(remoteAt);
  for (const name of ["catalog", "cache", "cacheBuild"] as const) {
    if (trusted && isString(value[name])) entry[name] = value[name];
  }
  return entry;
}

export const parseStoredEntry = (text: string | null) =>
  parseEntry(parseJson(text), { trusted: true });

function parseVersion(value: unknown): Version | undefined {
  if (!isRecord(value) || !isRecord(value.work)) return undefined;
  if (!Object.values(value.work).every(isString)) return undefined;
  return { work: value.work as Work, at: parseTimestamp(value.at) };
}

export function parseFingerprint(value: unknown): Fingerprint | undefined {
  if (!isRecord(value)) return undefined;
  const { page, kind, id, text, fields, answers, solution } = value;
  const isValid = isStringArray([page, kind, id, text, solution]) && isStringArray(answers) &&
    isRecord(fields) && Object.keys(fields).length <= MAX_FIELD_COUNT &&
    Object.values(fields).every((field) => isStringArray(field) && field.length === 2);
  if (!isValid) return undefined;
  // Sorted, since fingerprints are compared as JSON.
  const sortedFields = Object.fromEntries(Object.entries(fields).sort());
  return { page, kind, id, text, fields: sortedFields, answers, solution } as Fingerprint;
}
