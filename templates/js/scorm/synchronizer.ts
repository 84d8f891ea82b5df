// Synchronizes a page's progress with the LMS's record, task by task.
import { readStorage } from "../core/storage.ts";
import { type Entry, parseEntry } from "../practice/entry.ts";
import { mergeEntries } from "../practice/merging.ts";
import type { Progress } from "../practice/store.ts";
import type { SuspendRecord } from "./suspend-data.ts";

const RESET_COUNT_SETTING = "resets";
const RESET_AT_SETTING = "reset-at";

export class ProgressSynchronizer {
  private progress?: Progress;
  private hasAttached = false;

  constructor(private record: SuspendRecord, private onChange: (isNewlyDone: boolean) => void) {}

  /** Call it for each page load, after naming the learner and before any saved work is shown. */
  attach(progress: Progress): void {
    this.progress = progress;
    if (!this.hasAttached) this.applyResets(progress);
    this.hasAttached = true;
    progress.addEventListener("reset", () => {
      this.record.entries.clear();
      this.record.resets++;
      this.record.resetAt = Date.now();
      this.saveResets(progress);
      this.onChange(true);
    });
    // An entry that merely vanishes stays in the record: Moodle itself may clear the storage.
    progress.addEventListener("remove", (event) => {
      this.record.entries.delete((event as CustomEvent<string>).detail);
    });
    progress.addEventListener("change", () => this.updateRecord(progress));
    progress.merge([...this.record.entries]);
  }

  /** Merges a record that another device wrote during this session. */
  mergeUpdate(update: SuspendRecord): void {
    const { record, progress } = this;
    if (update.resets > record.resets) {
      Object.assign(record, { resets: update.resets, resetAt: update.resetAt });
      dropEntries(record.entries, update.resetAt);
      if (progress) this.applyResets(progress);
    } else if (update.resets < record.resets) dropEntries(update.entries, record.resetAt);
    record.revision = Math.max(record.revision, update.revision);
    for (const [task, entry] of update.entries) {
      record.entries.set(task, mergeEntries(record.entries.get(task) ?? entry, entry));
    }
    progress?.merge(update.entries);
  }

  /** Whichever of the record and this browser has seen fewer resets drops its earlier work. */
  private applyResets(progress: Progress): void {
    const { record } = this;
    const legacyKey = `${RESET_COUNT_SETTING}:${
      JSON.stringify([progress.legacyCourse, progress.learner])
    }`;
    const resetCount =
      Number(progress.readSetting(RESET_COUNT_SETTING) ?? readStorage(legacyKey)) || 0;
    if (record.resets > resetCount) {
      for (const [task, entry] of progress.getAll()) {
        if (isErased(entry, record.resetAt)) progress.remove(task);
      }
    } else if (record.resets < resetCount) {
      record.resets = resetCount;
      record.resetAt = Number(progress.readSetting(RESET_AT_SETTING)) || undefined;
      if (record.resetAt) dropEntries(record.entries, record.resetAt);
    }
    if (record.resets) this.saveResets(progress);
  }

  private saveResets(progress: Progress): void {
    progress.writeSetting(RESET_COUNT_SETTING, String(this.record.resets));
    progress.writeSetting(RESET_AT_SETTING, String(this.record.resetAt ?? ""));
  }

  private updateRecord(progress: Progress): void {
    // The student has reset their progress in another tab.
    if (Number(progress.readSetting(RESET_COUNT_SETTING)) > this.record.resets) {
      this.applyResets(progress);
    }
    for (const [task, entry] of progress.getAll()) {
      // A copy, without the cache and the history, which stay in this browser.
      const current = structuredClone(parseEntry({ ...entry, history: undefined })!);
      const previous = this.record.entries.get(task);
      if (JSON.stringify(current) === JSON.stringify(previous)) continue;
      this.record.entries.set(task, current);
      this.onChange((current.done && !previous?.done) || (!!current.first && !previous?.first));
    }
  }
}

/** Version 1 did not record `resetAt`, so its reset erases everything. */
const isErased = ({ at = 0, remoteAt = 0 }: Entry, resetAt = Infinity) =>
  Math.max(at, remoteAt) <= resetAt;

function dropEntries(entries: Map<string, Entry>, resetAt?: number): void {
  for (const [task, entry] of entries) if (isErased(entry, resetAt)) entries.delete(task);
}
