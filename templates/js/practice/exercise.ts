// One Python exercise on the page: its code, its editor and its buttons.
import { type Feature, queryElement, queryElements } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import type { ExerciseReport, ExerciseRequest } from "../python/messages.ts";
import { CodeField } from "./code-field.ts";
import { Drafts } from "./drafts.ts";
import { formatExerciseReport } from "./exercise-report.ts";
import { clearOutcome, showFailure, showOutcome } from "./feedback.ts";
import { progress } from "./progress.ts";
import { RunStoppedError, runStudentCode, stopRun } from "./student-python.ts";

const TIMEOUT_SECONDS = 20;

export const mountExercises: Feature = (page, signal) => {
  for (const form of queryElements<HTMLFormElement>(page, "[data-exercise]")) {
    new Exercise(form, signal);
  }
  signal.addEventListener("abort", () => stopRun(translate("Stopped.")));
};

class Exercise {
  private drafts: Drafts;
  private field: CodeField;
  /** The code that the current feedback refers to. */
  private checkedCode?: string;
  private isRunning = false;
  /** Whether the feedback says that every test passes. */
  private hasPassed = false;
  /** Counts the times that a reset, a merge or another tab has replaced the code. */
  private replacementCount = 0;

  constructor(private form: HTMLFormElement, signal: AbortSignal) {
    this.drafts = new Drafts(form.dataset.task!, form.dataset.starter!);
    this.field = new CodeField({
      root: form,
      drafts: this.drafts,
      mainButton: this.getButton("check"),
      instruction: translate("{tab} indents. {escape} leaves the editor. {enter} checks."),
      signal,
      onError: (error) => this.handleError(error),
    });
    form.onsubmit = (event) => {
      event.preventDefault();
      this.checkCode();
    };
    this.getButton("stop").onclick = () => stopRun(translate("Stopped. Your code is still here."));
    this.getButton("restart").onclick = () => {
      this.drafts.resetToStarter();
      this.showMessage(
        translate("This is the starter code. Your own code is kept: you can bring it back."),
      );
    };
    this.getButton("recover").onclick = () => {
      this.drafts.restoreArchived();
      this.showMessage(
        this.drafts.archived.length
          ? translate("Your code is back. Press again for your other code.")
          : translate("Your code is back."),
      );
    };
    for (const button of queryElements<HTMLButtonElement>(form, "button")) button.disabled = false;
    progress.watch(signal, () => this.render());
  }

  private getButton(name: string): HTMLButtonElement {
    return queryElement(this.form, `button[name=${name}]`);
  }

  private setButtonVisible(name: string, isVisible: boolean): void {
    this.field.setButtonVisible(this.getButton(name), isVisible);
  }

  private showMessage(verdict: string): void {
    this.checkedCode = undefined;
    showOutcome(this.form, { mark: "unsure", verdict });
    this.render();
  }

  private handleError(error: unknown): void {
    if (error instanceof RunStoppedError) return this.showMessage(error.message);
    this.checkedCode = undefined;
    showFailure(this.form, error);
    this.render();
  }

  private render(): void {
    const { code, starter, archived } = this.drafts;
    const isReplaced = this.field.showDraft();
    if (isReplaced || (this.hasPassed && !progress.get(this.form.dataset.task!).done)) {
      this.checkedCode = undefined;
      this.hasPassed = false;
      if (!this.isRunning) clearOutcome(this.form);
    }
    if (isReplaced) this.replacementCount++;
    this.setButtonVisible("restart", code !== starter);
    this.setButtonVisible("recover", archived.length > 0);
    queryElement(this.form, ".stale").hidden = (this.checkedCode ?? code) === code;
  }

  private async checkCode(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    const { code } = this.field, cases = JSON.parse(this.form.dataset.cases!);
    const progressBar = queryElement<HTMLProgressElement>(this.form, "progress");
    const { replacementCount } = this;
    this.setButtonVisible("stop", true);
    const onProgress = (fraction: number | null) => {
      if (fraction === null) this.showMessage(translate("Running…"));
      else if (progressBar.hidden) this.showMessage(translate("Loading Python…"));
      Object.assign(progressBar, { hidden: fraction === null, value: fraction ?? 0 });
    };
    try {
      const request: ExerciseRequest = { code, cases };
      const report = await runStudentCode<ExerciseReport>(
        { bundles: ["rest"], timeoutSeconds: TIMEOUT_SECONDS, onProgress },
        (callPython) => callPython("pycore.practice.exercises", "check_code_to_json", request),
      );
      if (replacementCount !== this.replacementCount) {
        throw new RunStoppedError(
          translate("The code was replaced during the check. Check it again."),
        );
      }
      const outcome = formatExerciseReport(report, cases.length);
      showOutcome(this.form, outcome);
      this.checkedCode = code;
      const task = this.form.dataset.task!, hasPassed = outcome.mark === "right";
      if (hasPassed) progress.save(task, { done: true });
      progress.recordAttempt(task, { passed: hasPassed ? "yes" : "no" }, hasPassed);
      this.hasPassed = hasPassed;
      this.render();
    } catch (error) {
      this.handleError(error);
    }
    progressBar.hidden = true;
    this.setButtonVisible("stop", this.isRunning = false);
  }
}
