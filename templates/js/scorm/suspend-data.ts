// Progress as `cmi.suspend_data`. Tasks go by key, never by position, so the course may change.
//
//   [version, revision, resets, "KEYKEY…" of what is done, row, …]
//
//   ["KEY+time", field, …]             An answer. A field is "name=value", "name" for a ticked
//                                      choice, or "" for an answer that was checked.
//   [1, "KEY+time"]                    An answer that did not fit.
//   [2, "KEY", fingerprint, siblings]  The task that the answer was for.
//   [3, time]                          The last reset.
//
// Earlier releases wrote only answers, and skip the other rows.
import {
  type Entry,
  getAnswerFields,
  isStringArray,
  isTaskKey,
  parseEntry,
  parseJson,
  parseTimestamp,
} from "../practice/entry.ts";

const VERSION = 1;
const ROW = { remote: 1, fingerprint: 2, reset: 3 };
const KEY_LENGTH = 8;
/** As in lecturepages/export/scorm.py. */
const MAX_TASKS = 500;

export interface Capacity {
  size: number;
  measure(text: string): number;
}
/**
 * Largest first. Moodle takes 64,000 characters by default, but a closing tab posts by beacon,
 * which carries 64 KiB in all. SCORM 1.2 guarantees 4,096 characters.
 */
export const CAPACITIES: Capacity[] = [
  { size: 60_000, measure: (text) => new TextEncoder().encode(text).length },
  { size: 4096, measure: (text) => text.length },
];

export interface SuspendRecord {
  /** Counts the writes, so that no two are the same. */
  revision: number;
  /** How often the student has erased everything, and when they last did. */
  resets: number;
  resetAt?: number;
  entries: Map<string, Entry>;
}

/** In order of priority: what is done, which answers exist, the shortest answers, fingerprints. */
export function serializeSuspendData(
  record: SuspendRecord,
  tasks: string[],
  { size, measure }: Capacity,
): string {
  const { revision, resets, resetAt, entries } = record;
  const keys = [...new Set([...tasks, ...entries.keys()])].filter((key) => entries.has(key));
  const doneKeys = keys.filter((key) => entries.get(key)!.done).slice(0, MAX_TASKS).join("");
  const rows = new Map([[
    "header",
    [VERSION, revision, resets, doneKeys].map(serializeJson).join(),
  ]]);
  let usedSize = measure(rows.get("header")!) + "[]".length;
  const setRowIfFits = (name: string, row: string) => {
    const addedSize = measure(row) - (rows.has(name) ? measure(rows.get(name)!) : -",".length);
    if (usedSize + addedSize > size) return false;
    usedSize += addedSize;
    rows.set(name, row);
    return true;
  };
  if (resetAt) setRowIfFits("reset", serializeJson([ROW.reset, resetAt]));

  const answers = keys.flatMap((key) => serializeAnswer(key, entries.get(key)!) ?? [])
    .sort((a, b) => Number(a.row?.length ?? Infinity) - Number(b.row?.length ?? Infinity) || 0);
  for (const { key, remoteRow } of [...answers].reverse()) setRowIfFits(key, remoteRow);
  const describedKeys = new Set<string>();
  for (const { key, row, hasFingerprint } of answers) {
    if (row && setRowIfFits(key, row) && hasFingerprint) describedKeys.add(key);
  }
  for (const key of keys) {
    const row = serializeFingerprint(key, entries.get(key)!);
    if (row && !describedKeys.has(key)) setRowIfFits(`fingerprint ${key}`, row);
  }
  return `[${[...rows.values()]}]`;
}

function serializeAnswer(key: string, entry: Entry) {
  const { work, fingerprint, at = 0, remoteAt = 0 } = entry;
  if (!at && !remoteAt) return undefined;
  const head = key + Math.max(at, remoteAt).toString(36);
  const remoteRow = serializeJson([ROW.remote, head]);
  if (remoteAt > at) return { key, remoteRow };
  // Inputs are numbered by position, so without their labels an inserted row would shift them.
  const hasFingerprint = fingerprint?.kind === "numbers" && getAnswerFields(work).length > 0 &&
    Object.values(fingerprint.fields).some(([label]) => label !== "Your answer");
  const rows = [serializeJson([head, ...Object.entries(work).map(serializeField)])];
  if (hasFingerprint) rows.push(serializeFingerprint(key, entry)!);
  return { key, remoteRow, row: rows.join(), hasFingerprint };
}

const serializeFingerprint = (key: string, { fingerprint, siblings }: Entry) =>
  fingerprint && serializeJson([ROW.fingerprint, key, fingerprint, siblings]);

/** Accepts any `text`. A malformed one gives an empty record. */
export function parseSuspendData(text: string): SuspendRecord {
  const json = parseJson(text);
  const [version, revision, resets, doneKeys, ...rows] = Array.isArray(json) ? json : [];
  const entries = new Map<string, Entry>();
  if (version !== VERSION || typeof doneKeys !== "string") {
    return { revision: 0, resets: 0, entries };
  }
  const record: SuspendRecord = {
    revision: parseCount(revision),
    resets: parseCount(resets),
    entries,
  };
  const updateEntry = (head: string, changes: object) => {
    const key = head.slice(0, KEY_LENGTH);
    const entry = parseEntry({ done: false, work: {}, ...entries.get(key), ...changes });
    if (entry && isTaskKey(key)) entries.set(key, entry);
  };
  const parseTime = (head: string) => parseInt(head.slice(KEY_LENGTH), 36);
  for (const key of doneKeys.match(/.{8}/g) ?? []) updateEntry(key, { done: true });
  for (const row of rows.filter(Array.isArray)) {
    const [tag, head, fingerprint, siblings] = row;
    if (row.length && isStringArray(row)) {
      const work = Object.fromEntries(row.slice(1).map(parseField));
      updateEntry(row[0], { work, at: parseTime(row[0]) });
    } else if (tag === ROW.reset) record.resetAt = parseTimestamp(head);
    else if (typeof head !== "string") continue;
    else if (tag === ROW.remote) updateEntry(head, { remoteAt: parseTime(head) });
    else if (tag === ROW.fingerprint) updateEntry(head, { fingerprint, siblings });
  }
  return record;
}

function serializeField([name, value]: [string, string]): string {
  if (name === "checked" && value === "yes") return "";
  return value === "on" ? name : `${name}=${value}`;
}

function parseField(field: string): [string, string] {
  const [name, ...value] = field.split("=");
  return field ? [name, value.length ? value.join("=") : "on"] : ["checked", "yes"];
}

/** Escapes surrogates, as some databases reject four-byte UTF-8 characters such as emoji. */
const serializeJson = (value: unknown) =>
  JSON.stringify(value).replace(
    /[\ud800-\udfff]/g,
    (surrogate) => `\\u${surrogate.charCodeAt(0).toString(16)}`,
  );

const parseCount = (value: unknown) => Number.isSafeInteger(value) ? Math.max(0, Number(value)) : 0;
