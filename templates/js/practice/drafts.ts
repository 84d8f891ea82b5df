// The saved code of an exercise or a cell: the current draft, and those that a reset has archived.
import type { Fingerprint } from "../python/messages.ts";
import { progress } from "./progress.ts";

const MAX_ARCHIVED_DRAFTS = 10;

export class Drafts {
  /** `fingerprint` is for a cell. That of a task is added when its entry is read. */
  constructor(private task: string, readonly starter: string, private fingerprint?: Fingerprint) {}

  get code(): string {
    return progress.get(this.task).work.code ?? this.starter;
  }

  set code(code: string) {
    if (code !== this.code) this.save(code, this.archived);
  }

  /** Newest first. */
  get archived(): string[] {
    const { work } = progress.get(this.task);
    return Object.keys(work).filter((name) => name.startsWith("old")).map((name) => work[name]);
  }

  resetToStarter(): void {
    this.save(this.starter, [this.code, ...this.archived]);
  }

  /** Rotates the drafts, so that repeated calls cycle through every version. */
  restoreArchived(): void {
    const [newest, ...others] = [...this.archived, this.code];
    this.save(newest, others);
  }

  /** Unmodified starter code is not saved, so that the author's later changes to it apply. */
  private save(code: string, archived: string[]): void {
    const distinct = [...new Set(archived)].filter((draft) => draft !== this.starter);
    const fields = Object.fromEntries(
      distinct.slice(0, MAX_ARCHIVED_DRAFTS).map((draft, index) => [`old${index}`, draft]),
    );
    const work = code === this.starter ? fields : { code, ...fields }, { fingerprint } = this;
    progress.save(this.task, { work, ...fingerprint && { fingerprint } });
  }
}
