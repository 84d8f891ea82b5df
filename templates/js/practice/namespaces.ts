// Storage namespaces. Each entry belongs to one pair of course and learner.
import { findInHostWindows } from "../core/host-windows.ts";
import { listKeys, readStorage, VOLATILE_PREFIX, writeStorage } from "../core/storage.ts";
import { type Entry, parseJson, parseStoredEntry } from "./entry.ts";

export type Namespace = [course: string, learner: string];

const ENTRY_KEY = /^progress:1:(\[".*"\]):([^:]+)$/s;
/** The last learner since the host cleared storage, as Moodle does at each login. */
const LEARNER_KEY = `${VOLATILE_PREFIX}learner`;
const ANONYMOUS_PREFIX = "unnamed ";

export const getPrefix = (namespace: Namespace) => `progress:1:${JSON.stringify(namespace)}:`;

export function parseEntryKey(key: string): { namespace: Namespace; task: string } | undefined {
  const match = ENTRY_KEY.exec(key), namespace = match && parseJson(match[1]);
  const isValid = Array.isArray(namespace) && typeof namespace[1] === "string";
  return isValid ? { namespace: namespace as Namespace, task: match![2] } : undefined;
}

export function readEntries(namespace: Namespace): Map<string, Entry> {
  const prefix = getPrefix(namespace);
  return new Map(
    listKeys(prefix).flatMap((key) => {
      const entry = parseStoredEntry(readStorage(key));
      return entry ? [[key.slice(prefix.length), entry]] : [];
    }),
  );
}

/** Names a course that has no `id`. Moodle puts a new revision number in each upload's path. */
export function getCoursePath({ pathname, search }: URL): string {
  // With `slasharguments` off, Moodle passes the path as a parameter.
  const path = pathname + (new URLSearchParams(search).get("file") ?? "");
  return path.replace(/(pluginfile\.php\/\d+\/mod_\w+\/content)\/\d+\//, "$1/");
}

export const createAnonymousLearner = () => ANONYMOUS_PREFIX + Math.random().toString(36).slice(2);

/** Version 1 used "" for everyone outside a SCORM player. */
export const isAnonymous = (learner: string) => !learner || learner.startsWith(ANONYMOUS_PREFIX);

/** The user of a Moodle page on this origin that frames or opened this page. */
export function findMoodleUser(): string | undefined {
  const userId = findInHostWindows((frame) => Number(Reflect.get(frame, "M")?.cfg?.userId));
  return userId ? `moodle user ${userId}` : undefined;
}

export const readLastLearner = () => readStorage(LEARNER_KEY);
export const writeLastLearner = (learner: string) => writeStorage(LEARNER_KEY, learner);

/** Anonymous work may be another student's, so it is restored only on request. */
export function isRestorable(key: string, learner?: string): boolean {
  const owner = parseEntryKey(key)?.namespace[1];
  return owner === undefined || owner === learner || !isAnonymous(owner);
}
