// One `cmi.objectives` record for each task. `suspend_data` is a single value, which the last of
// two open devices overwrites. Moodle posts only the elements that changed, so objectives merge.
import type { Lms } from "./lms.ts";

const DONE_STATUSES = ["completed", "passed"];

export class Objectives {
  private indexes = new Map<string, number>();
  /** The tasks whose status this session has set, but not yet committed successfully. */
  private unconfirmed = new Set<string>();

  /** Adds the missing records now, so that a device that starts later finds the same indexes. */
  constructor(private lms: Lms, tasks: string[]) {
    let count = Number(lms.get("cmi.objectives._count") ?? NaN);
    if (!Number.isInteger(count)) return; // Objectives are optional in SCORM 1.2.
    const ids = Array.from({ length: count }, (_, index) => lms.get(`cmi.objectives.${index}.id`));
    for (const task of tasks) {
      if (ids.includes(task)) this.indexes.set(task, ids.indexOf(task));
      else if (lms.set(`cmi.objectives.${count}.id`, task)) this.indexes.set(task, count++);
      else break;
    }
  }

  listDoneTasks(): string[] {
    return [...this.indexes.keys()].filter((task) => DONE_STATUSES.includes(this.getStatus(task)));
  }

  /** Sets only the statuses that differ, leaving the others to whichever device changes them. */
  update(isDone: (task: string) => boolean): void {
    for (const [task, index] of this.indexes) {
      const status = this.getStatus(task), done = isDone(task);
      if (done === DONE_STATUSES.includes(status) && !this.unconfirmed.has(task)) continue;
      // Moodle never reposts a value, even after a failed post, so a retry uses a synonym.
      const synonyms = done ? DONE_STATUSES : ["incomplete", "browsed"];
      const newStatus = synonyms.find((synonym) => synonym !== status)!;
      this.lms.set(`cmi.objectives.${index}.status`, newStatus);
      this.unconfirmed.add(task);
    }
  }

  /** An objective's score is that of the first answer. */
  hasScore(task: string): boolean {
    return this.indexes.has(task) && !!this.lms.get(this.getScoreName(task));
  }

  setScore(task: string, score: number | undefined): void {
    if (this.indexes.has(task)) this.lms.set(this.getScoreName(task), `${score ?? ""}`);
  }

  /** Call it once the last commit is known to have reached the server. */
  confirm(): void {
    this.unconfirmed.clear();
  }

  private getScoreName(task: string): string {
    return `cmi.objectives.${this.indexes.get(task)}.score.raw`;
  }

  private getStatus(task: string): string {
    return this.lms.get(`cmi.objectives.${this.indexes.get(task)}.status`) ?? "";
  }
}
