// A student's saved progress. Each task has its own storage key, so tabs never overwrite each
// other.
import { readStorage, removeStorage, restoreStorage, writeStorage } from "../core/storage.ts";
import { type Entry, isRecord, parseJson, parseStoredEntry, type Work } from "./entry.ts";
import {
  isSameAnswer,
  mergeEntries,
  repeatsRevokedDone,
  type Task,
  upgradeEntry,
} from "./merging.ts";
import {
  createAnonymousLearner,
  findMoodleUser,
  getPrefix,
  isRestorable,
  type Namespace,
  readEntries,
  readLastLearner,
  writeLastLearner,
} from "./namespaces.ts";
import { translate } from "../core/translation.ts";

export const NOT_SAVING_MESSAGE = translate(
  "Your answers are not being saved: this browser's storage is off or full.",
);
const CORRUPT_MESSAGE = translate(
  "Your earlier answer was not saved properly. Answer again to replace it.",
);
const ON_ANOTHER_DEVICE_MESSAGE = translate(
  "Your latest answer is on another device: it was too long to send. To bring it here, use Download my work on the contents page there.",
);

const getRevision = ({ at, done }: Entry) => `${at} ${done}`;

/**
 * Fires "change" after every change, also in another tab. For this tab's own changes it first fires
 * "reset", or "write", "remove" or "attempt" with the task's key as `detail`.
 */
export class Progress extends EventTarget {
  /** The tasks of this build that are known so far, by key. */
  readonly tasks = new Map<string, Task>();
  private moodleUser = findMoodleUser();
  private scormLearner?: string;
  /** Becomes the last learner at the first write, if there is none. */
  private nextLearner = createAnonymousLearner();
  /** In-memory fallback for entries that could not be stored, by storage key. */
  private unsaved = new Map<string, Entry>();

  /** `legacyCourse` is the name that earlier releases stored this course under. */
  constructor(readonly course: string, readonly legacyCourse: string) {
    super();
    // A page that the student opens in a new tab has no Moodle page around it.
    if (this.moodleUser) writeLastLearner(this.moodleUser);
  }

  get learner(): string {
    return this.scormLearner ?? this.moodleUser ?? readLastLearner() ?? this.nextLearner;
  }

  get namespace(): Namespace {
    return [this.course, this.learner];
  }

  /** For a SCORM package. `id` is the LMS's student id, or an anonymous learner. */
  setLearner(id: string): void {
    this.scormLearner = id;
    this.importLinkedWork();
    this.notify();
  }

  /** For a SCORM package whose player has not named the student. */
  setFallbackLearner(anonymousId: string): void {
    this.setLearner(this.moodleUser ?? anonymousId);
  }

  /** Restores this learner's entries after the host has cleared localStorage. */
  async restore(): Promise<void> {
    await restoreStorage((key) => isRestorable(key, this.learner));
    this.importLinkedWork();
    this.notify();
  }

  /** `task` is a `Task.key` of the build, found in the page as `data-task`. */
  get(task: string): Entry {
    const key = getPrefix(this.namespace) + task;
    const entry = this.unsaved.get(key) ?? parseStoredEntry(readStorage(key));
    // Upgraded on reading, since tabs with different builds would rewrite each other's entries.
    return this.upgrade(task, entry ?? { done: false, work: {} });
  }

  /** Every saved entry by task key, including those whose task is gone. */
  getAll(): Map<string, Entry> {
    const prefix = getPrefix(this.namespace), entries = readEntries(this.namespace);
    for (const [key, entry] of this.unsaved) {
      if (key.startsWith(prefix)) entries.set(key.slice(prefix.length), entry);
    }
    return new Map([...entries].map(([task, entry]) => [task, this.upgrade(task, entry)]));
  }

  /** Records the student's action. `done: false` does not clear an earlier `done`. */
  save(task: string, changes: Partial<Entry>): void {
    const previous = this.get(task);
    // Later than the work that it replaces, even if that came from a device whose clock is ahead.
    let at = changes.work || changes.done ? (previous.at ?? 0) + 1 : previous.at;
    // Checking an old answer must not make it later than a new one on another device.
    const isEdited = changes.work && !isSameAnswer(changes.work, previous.work);
    if (isEdited || (at && !previous.at)) at = Math.max(Date.now(), at!);
    const done = previous.done || !!changes.done;
    this.write(task, { ...previous, at, ...changes, done, ...done ? { revoked: undefined } : {} });
    this.notify();
  }

  /** Records that `work` was marked. Only a task's first attempt is stored. */
  recordAttempt(task: string, work: Work, isCorrect: boolean): void {
    if (!this.get(task).first) this.save(task, { first: { work, isCorrect, at: Date.now() } });
    this.dispatchEvent(new CustomEvent("attempt", { detail: task }));
  }

  /** Merges entries from another device or namespace. Returns how many entries changed. */
  merge(entries: Iterable<[string, Entry]>): number {
    const serializeContent = ({ done, work, history, remoteAt, first }: Entry) =>
      JSON.stringify([done, work, history, remoteAt, first?.at]);
    let changedCount = 0;
    for (const [task, incoming] of entries) {
      const local = this.get(task), done = incoming.done && !repeatsRevokedDone(local, incoming);
      const merged = mergeEntries(local, this.upgrade(task, { ...incoming, done }));
      if (serializeContent(merged) !== serializeContent(local)) changedCount++;
      else if (merged.at === local.at) continue;
      this.write(task, { ...merged, catalog: undefined });
    }
    this.notify();
    return changedCount;
  }

  /** Replaces an entry as it is. The caller calls `notify`. */
  write(task: string, entry: Entry): void {
    const key = this.claimPrefix() + task;
    if (writeStorage(key, JSON.stringify(entry))) this.unsaved.delete(key);
    else this.unsaved.set(key, entry);
    this.dispatchEvent(new CustomEvent("write", { detail: task }));
  }

  /** The caller calls `notify`. */
  remove(task: string): void {
    const key = getPrefix(this.namespace) + task;
    removeStorage(key);
    this.unsaved.delete(key);
    this.dispatchEvent(new CustomEvent("remove", { detail: task }));
  }

  /** Whether the task's latest entry could not be stored. */
  isUnsaved(task: string): boolean {
    return this.unsaved.has(getPrefix(this.namespace) + task);
  }

  countDone(tasks: string[]): number {
    return tasks.filter((task) => this.get(task).done).length;
  }

  /** The warning to show if the task's latest work is unsaved, corrupt or remote, or else "". */
  getWarning(task: string): string {
    const text = readStorage(getPrefix(this.namespace) + task);
    if (this.isUnsaved(task)) return NOT_SAVING_MESSAGE;
    if (text !== null && !parseStoredEntry(text)) return CORRUPT_MESSAGE;
    const { at = 0, remoteAt = 0 } = this.get(task);
    return remoteAt > at ? ON_ANOTHER_DEVICE_MESSAGE : "";
  }

  /** Erases this learner's work in this course. */
  reset(): void {
    const prefix = getPrefix(this.namespace);
    // Another course may share a linked namespace, so only this course's tasks are erased there.
    for (const [task, { fingerprint }] of this.getAll()) {
      if (!fingerprint) continue;
      for (const source of this.listLinkedNamespaces()) removeStorage(getPrefix(source) + task);
    }
    removeStorage(prefix);
    for (const key of this.unsaved.keys()) if (key.startsWith(prefix)) this.unsaved.delete(key);
    this.dispatchEvent(new Event("reset"));
    this.notify();
  }

  /** Settings belong to this namespace and survive a reset. */
  readSetting(name: string): string | null {
    return readStorage(`${name}:${JSON.stringify(this.namespace)}`);
  }

  writeSetting(name: string, value: string): void {
    this.claimPrefix();
    writeStorage(`${name}:${JSON.stringify(this.namespace)}`, value);
  }

  /** The `entries` of the namespace `source` that this course has not imported yet. */
  filterImported(source: Namespace, entries: Map<string, Entry>): Map<string, Entry> {
    const revisions = this.readImported(source);
    return new Map([...entries].filter(([task, entry]) => revisions[task] !== getRevision(entry)));
  }

  /** Copies `entries` from `source`, once. Returns whether all of them were stored. */
  importEntries(source: Namespace, entries: Map<string, Entry>): boolean {
    this.merge(entries);
    if ([...entries.keys()].some((task) => this.isUnsaved(task))) return false;
    const revisions = this.readImported(source);
    for (const [task, entry] of entries) revisions[task] = getRevision(entry);
    return writeStorage(this.getImportedKey(source), JSON.stringify(revisions));
  }

  /** Calls `callback` immediately, and after each change. */
  watch(signal: AbortSignal, callback: () => void): void {
    this.addEventListener("change", callback, { signal });
    callback();
  }

  notify(): void {
    this.dispatchEvent(new Event("change"));
  }

  /** Copies this learner's work from version 1, and from a launch whose SCORM player failed. */
  importLinkedWork(): void {
    for (const source of this.listLinkedNamespaces()) {
      const entries = this.filterImported(source, readEntries(source));
      if (entries.size) this.importEntries(source, entries);
    }
  }

  private listLinkedNamespaces(): Namespace[] {
    const sources: Namespace[] = [[this.legacyCourse, this.scormLearner ?? ""]];
    if (this.moodleUser) sources.push([this.course, this.moodleUser]);
    return sources.filter((source) => getPrefix(source) !== getPrefix(this.namespace));
  }

  private getImportedKey(source: Namespace): string {
    return `imported:${JSON.stringify([this.course, ...source])}`;
  }

  private readImported(source: Namespace): Record<string, unknown> {
    const revisions = parseJson(readStorage(this.getImportedKey(source)));
    return isRecord(revisions) ? revisions : {};
  }

  /** The prefix to write under. It makes a new anonymous learner the last learner. */
  private claimPrefix(): string {
    if (this.learner === this.nextLearner && writeLastLearner(this.nextLearner)) {
      this.nextLearner = createAnonymousLearner();
    }
    return getPrefix(this.namespace);
  }

  private upgrade(key: string, entry: Entry): Entry {
    const task = this.tasks.get(key);
    return task ? upgradeEntry(entry, task) : entry;
  }
}
