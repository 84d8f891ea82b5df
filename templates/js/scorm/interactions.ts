// One `cmi.interactions` record for each task, with the student's first answer. The records are
// write-only, so the task's objective notes that its answer has been sent.
import type { Entry } from "../practice/entry.ts";
import type { Lms } from "./lms.ts";
import type { Objectives } from "./objectives.ts";
import { formatResponse } from "./response.ts";

/** Moodle takes long responses by default. SCORM 1.2 guarantees 255 characters. */
const MAX_RESPONSE_LENGTHS = [2000, 255];

export class Interactions {
  private indexes = new Map<string, number>();
  /** What this session has set, but not yet committed successfully. */
  private unconfirmed = new Map<string, Entry>();
  private sentTasks = new Set<string>();

  /** `tasks` is in index order, and includes removed tasks, as indexes cannot be skipped. */
  constructor(private lms: Lms, private objectives: Objectives, tasks: string[]) {
    for (const [index, task] of tasks.entries()) {
      if (!lms.set(`cmi.interactions.${index}.id`, task)) break; // They are optional in SCORM 1.2.
      this.indexes.set(task, index);
    }
  }

  update(entries: Map<string, Entry>): void {
    // Moodle never reposts a value, even after a failed post, so a retry first clears it.
    for (const task of this.unconfirmed.keys()) this.setRecord(task, undefined);
    if (this.unconfirmed.size) this.lms.commit();
    for (const [task, entry] of entries) {
      const isNew = entry.first && this.indexes.has(task) && !this.sentTasks.has(task);
      if (!isNew || this.objectives.hasScore(task)) continue;
      this.sentTasks.add(task);
      this.unconfirmed.set(task, entry);
    }
    for (const [task, entry] of this.unconfirmed) this.setRecord(task, entry);
  }

  /** Call it once the last commit is known to have reached the server. */
  confirm(): void {
    this.unconfirmed.clear();
  }

  private setRecord(task: string, entry: Entry | undefined): void {
    const { first, fingerprint } = entry ?? {};
    const setField = (name: string, value: string) =>
      this.lms.set(`cmi.interactions.${this.indexes.get(task)}.${name}`, value);
    setField("type", "fill-in");
    MAX_RESPONSE_LENGTHS.some((maxLength) =>
      setField("student_response", formatResponse(first?.work ?? {}, fingerprint, maxLength))
    );
    const result = first?.isCorrect ? "correct" : "wrong";
    setField("result", !first || fingerprint?.kind === "open" ? "neutral" : result);
    this.objectives.setScore(task, first && (first.isCorrect ? 100 : 0));
  }
}
