// Adapts an entry to an edited task, and merges two entries of one task. Neither drops a version.
import type { Fingerprint } from "../python/messages.ts";
import { DETACHED_PREFIX, type Entry, getAnswerFields, type Version, type Work } from "./entry.ts";
import { hasNewAnswers, mapFields, remapWork } from "./fields.ts";

/** A task of the current build. */
export interface Task {
  fingerprint: Fingerprint;
  /** Marks `work` without running Python, so it is false for a task that needs Python. */
  isCorrect(work: Work): boolean;
}

const isSameFingerprint = (a: Fingerprint, b: Fingerprint) =>
  JSON.stringify(a) === JSON.stringify(b);

/** `entry` as it applies to `task`: fields are renamed, and a changed answer is marked again. */
export function upgradeEntry(entry: Entry, task: Task): Entry {
  const saved = entry.fingerprint, { fingerprint } = task;
  if (!saved) return { ...entry, fingerprint };
  if (isSameFingerprint(saved, fingerprint)) return entry;
  const upgraded = remapEntry(entry, fingerprint);
  if (!hasNewAnswers(saved, fingerprint)) return upgraded;
  const done = (entry.done || !!entry.work.checked) && task.isCorrect(upgraded.work);
  return { ...upgraded, done, revoked: (!done && (entry.done || entry.revoked)) || undefined };
}

function remapEntry(entry: Entry, fingerprint: Fingerprint): Entry {
  const saved = entry.fingerprint!, mapping = mapFields(saved, fingerprint);
  const [current, ...history] = [entry, ...entry.history ?? []]
    .map(({ work, at }) => ({ work: remapWork(work, saved, mapping), at }));
  const fields = Object.entries(current.work).filter(([name]) => !name.startsWith(DETACHED_PREFIX));
  const work = saved.kind === fingerprint.kind ? Object.fromEntries(fields) : {};
  const first = entry.first && saved.kind === fingerprint.kind
    ? { ...entry.first, work: remapWork(entry.first.work, saved, mapping) }
    : undefined;
  return { ...entry, fingerprint, work, first, history: pruneHistory(work, [current, ...history]) };
}

/** The later version becomes current, and the other joins the history. */
export function mergeEntries(local: Entry, incoming: Entry): Entry {
  const isIncomingLater = (incoming.at ?? 0) > (local.at ?? 0);
  const [winner, loser] = isIncomingLater ? [incoming, local] : [local, incoming];
  const [from, to] = [loser.fingerprint, winner.fingerprint];
  const isEdited = from && to && !isSameFingerprint(from, to);
  const remapped = isEdited ? remapEntry(loser, to) : loser;
  // `done` does not carry over if the correct answer has changed.
  const isLoserDone = loser.done && !(isEdited && hasNewAnswers(from, to));
  const versions = [remapped, ...remapped.history ?? [], ...winner.history ?? []];
  const remoteAt = Math.max(local.remoteAt ?? 0, incoming.remoteAt ?? 0);
  const [first] = [winner.first, remapped.first].sort((a, b) => (a!.at ?? 0) - (b!.at ?? 0));
  return {
    ...winner,
    first,
    ...to ? {} : { fingerprint: from, siblings: loser.siblings },
    ...winner.work.seed === local.work.seed
      ? { cache: local.cache, cacheBuild: local.cacheBuild }
      : {},
    done: winner.done || isLoserDone,
    history: pruneHistory(winner.work, versions),
    remoteAt: remoteAt > (winner.at ?? 0) ? remoteAt : undefined,
  };
}

/** Whether `incoming` only repeats the `done` that `local` has revoked. */
export function repeatsRevokedDone(local: Entry, incoming: Entry): boolean {
  const timeDifference = Math.max(incoming.at ?? 0, incoming.remoteAt ?? 0) - (local.at ?? 0);
  return !!local.revoked && (incoming.fingerprint ? timeDifference === 0 : timeDifference <= 0);
}

export function isSameAnswer(a: Work, b: Work): boolean {
  const serialize = (work: Work) => JSON.stringify([work.seed, getAnswerFields(work).sort()]);
  return serialize(a) === serialize(b);
}

/** `versions`, latest first, without those that `current` or a later one contains. */
export function pruneHistory(current: Work, versions: Version[]): Version[] | undefined {
  const history: Version[] = [];
  for (const { work, at } of [...versions].sort((a, b) => (b.at ?? 0) - (a.at ?? 0))) {
    const isRedundant = isContained(work, current) ||
      history.some((version) => isContained(work, version.work));
    if (!isRedundant) history.push({ work, at });
  }
  return history.length ? history : undefined;
}

function isContained(subset: Work, superset: Work): boolean {
  return getAnswerFields(subset).every(([name, value]) =>
    subset.seed === superset.seed && subset.promptHash === superset.promptHash &&
    (name === "text" || name === "code"
      ? superset[name]?.includes(value)
      : superset[name] === value)
  );
}
