// Reports the score, status, location and suspend data to the LMS.
import type { CmiValues, Lms } from "./lms.ts";
import { Objectives } from "./objectives.ts";
import {
  CAPACITIES,
  parseSuspendData,
  serializeSuspendData,
  type SuspendRecord,
} from "./suspend-data.ts";
import { Interactions } from "./interactions.ts";

const SCORE = "cmi.core.score.raw";
const STATUS = "cmi.core.lesson_status";
const LOCATION = "cmi.core.lesson_location";
const SUSPEND_DATA = "cmi.suspend_data";
const MAX_LOCATION_LENGTH = 255;

export interface CourseTasks {
  tasks: string[];
  /** The keys in `scorm.lock`. */
  interactions: string[];
}

export class ScormReport {
  private score = 0;
  private status = "incomplete";
  /** The result that the server is known to have stored. */
  private confirmed: { score: number; status: string };
  /** What the last `send` committed, until `confirm` is called. */
  private unconfirmed?: { score: number; status: string };
  private tasks: string[];
  private objectives: Objectives;
  private interactions: Interactions;
  /** The capacities that the player has not rejected. */
  private capacities = [...CAPACITIES];
  /** `suspend_data` as this session last read or wrote it. */
  private knownData: string;
  record: SuspendRecord;
  location: string;

  private constructor(private lms: Lms, course: CourseTasks, values: CmiValues) {
    this.tasks = course.tasks;
    this.raiseResult(values[SCORE], values[STATUS]);
    this.confirmed = { score: this.score, status: this.status };
    this.record = parseSuspendData(this.knownData = values[SUSPEND_DATA]);
    this.location = values[LOCATION];
    this.objectives = new Objectives(lms, course.tasks);
    this.interactions = new Interactions(lms, this.objectives, course.interactions);
    this.addObjectives(this.record);
  }

  /** Undefined if the earlier record cannot be read, since writing might then lose it. */
  static read(lms: Lms, course: CourseTasks): ScormReport | undefined {
    const pairs = [SCORE, STATUS, LOCATION, SUSPEND_DATA].map((name) => [name, lms.get(name)]);
    const isComplete = pairs.every(([, value]) => value !== undefined);
    return isComplete ? new ScormReport(lms, course, Object.fromEntries(pairs)) : undefined;
  }

  /** Another device's later write, if the player rereads its server, which Moodle does not. */
  readUpdate(): SuspendRecord | undefined {
    this.raiseResult(this.lms.get(SCORE), this.lms.get(STATUS));
    const data = this.lms.get(SUSPEND_DATA);
    if (!data || data === this.knownData) return undefined;
    return this.addObjectives(parseSuspendData(this.knownData = data));
  }

  /** Raises the score and the status to match the record. Neither ever falls. */
  updateScore(): void {
    const taskCount = this.tasks.length;
    const doneCount = this.tasks.filter((task) => this.isDone(task)).length;
    const score = taskCount && Math.round(10_000 * doneCount / taskCount) / 100;
    this.raiseResult(String(score), doneCount === taskCount ? "completed" : "");
  }

  /** Returns false on a known failure. Until `confirm` is called, each send repeats everything. */
  send(): boolean {
    this.updateScore();
    const { score, status } = this;
    if (this.unconfirmed && (score !== this.confirmed.score || status !== this.confirmed.status)) {
      // Moodle posts only what differs from its last try, even if that failed. So step back first.
      const lowerScore = Math.max(this.confirmed.score, Math.round(100 * score - 1) / 100);
      this.lms.commit(this.formatResult(lowerScore, this.confirmed.status));
      // On its own, as the browser refuses a beacon that exceeds the remaining quota.
      this.lms.commit(this.formatResult(score, status));
    }
    this.unconfirmed = { score, status };
    this.interactions.update(this.record.entries);
    this.objectives.update((task) => this.isDone(task));
    const isDataAccepted = this.setSuspendData();
    return this.lms.commit({
      ...this.formatResult(score, status),
      [LOCATION]: this.location.length <= MAX_LOCATION_LENGTH ? this.location : "",
      "cmi.core.exit": "suspend",
    }) && isDataAccepted;
  }

  /** Call it once the last `send` is known to have reached the server. */
  confirm(): void {
    this.confirmed = this.unconfirmed ?? this.confirmed;
    this.unconfirmed = undefined;
    this.objectives.confirm();
    this.interactions.confirm();
  }

  private isDone(task: string): boolean {
    return !!this.record.entries.get(task)?.done;
  }

  private addObjectives(record: SuspendRecord): SuspendRecord {
    for (const task of this.objectives.listDoneTasks()) {
      record.entries.set(task, { work: {}, ...record.entries.get(task), done: true });
    }
    return record;
  }

  private raiseResult(score = "", status = ""): void {
    if (Number(score) > this.score && Number(score) <= 100) this.score = Number(score);
    if (this.status === "incomplete" && ["completed", "passed"].includes(status)) {
      this.status = status;
    }
  }

  private formatResult(score: number, status: string): CmiValues {
    const scores = { "cmi.core.score.min": "0", "cmi.core.score.max": "100", [SCORE]: `${score}` };
    return { [STATUS]: status, ...this.tasks.length ? scores : {} };
  }

  /** Reads the value back, as some players truncate it and report success. */
  private setSuspendData(): boolean {
    this.record.revision++;
    for (const [index, capacity] of this.capacities.entries()) {
      const data = serializeSuspendData(this.record, this.tasks, capacity);
      if (!this.lms.set(SUSPEND_DATA, data)) continue;
      const storedData = this.lms.get(SUSPEND_DATA) ?? data;
      if (storedData !== data && storedData && data.startsWith(storedData)) continue;
      this.knownData = storedData;
      this.capacities = this.capacities.slice(index);
      return true;
    }
    return false;
  }
}
