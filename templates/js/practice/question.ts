// One question on the page: checks the answer, and saves it in the student's progress.
import { type Feature, queryElement, queryElements } from "../core/dom.ts";
import { checkBlanks } from "./blanks.ts";
import { checkChoices } from "./choices.ts";
import type { Entry, Work } from "./entry.ts";
import { clearOutcome, type Outcome, showFailure, showOutcome } from "./feedback.ts";
import { checkGoal } from "./goals.ts";
import { isSameAnswer, pruneHistory } from "./merging.ts";
import { progress, progressRestored } from "./progress.ts";
import { parseSeed, Variants } from "./variants.ts";
import { translate } from "../core/translation.ts";
import { bindExpressionPreview, checkExpression } from "./expression.ts";
import { computeFollowThrough } from "./follow-through.ts";
import type { Mark } from "./marking.ts";

export const mountQuestions: Feature = (page, signal) => {
  for (const form of queryElements<HTMLFormElement>(page, "[data-question]")) {
    // On a slow connection a student can answer before this script loads and shows the saved work.
    if (hasInput(form)) progressRestored.then(() => new Question(form, signal));
    else new Question(form, signal);
  }
};

const queryFields = (form: HTMLElement) =>
  queryElements<HTMLInputElement>(form, ".choice input, .blank input, textarea");

const hasInput = (form: HTMLElement) =>
  queryFields(form).some((field) => field.name === "choice" ? field.checked : field.value.trim());

const serializeState = ({ work, cache, cacheBuild }: Entry) =>
  JSON.stringify([work, cache, cacheBuild]);

class Question {
  private task: string;
  private kind: string;
  private variants?: Variants;
  /** The saved state that the form shows: see `serializeState`. */
  private renderedState = "";
  private isBusy = false;
  /**
   * Each variant is updated once, or two tabs with different builds would overwrite each other
   * forever.
   */
  private updatedSeed?: string;

  constructor(private form: HTMLFormElement, signal: AbortSignal) {
    this.task = form.dataset.task!;
    this.kind = form.dataset.question!;
    if (this.kind === "generated") {
      this.variants = new Variants(form);
      queryElement(form, ".regenerate").onclick = () =>
        this.runAsyncAction(translate("Making new numbers…"), () => this.generateNewVariant());
    }
    if (this.kind === "expression") bindExpressionPreview(form);
    form.oninput = ({ target }) => {
      clearOutcome(form, target as HTMLElement);
      this.saveWork(this.readWork());
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      if (this.kind === "goal") {
        this.runAsyncAction(translate("Checking…"), () => this.submitGoal());
      } else if (this.kind === "expression") {
        this.runAsyncAction(translate("Checking…"), () => this.submitExpression());
      } else if (this.variants?.isCurrent === false) {
        this.regenerateVariant().then(() => this.submitAnswer());
      } else this.submitAnswer();
    };
    for (const button of queryElements<HTMLButtonElement>(form, ".actions button")) {
      button.disabled = false;
    }
    if (hasInput(form)) this.mergeEarlyInput();
    progress.watch(signal, () => this.renderSavedWork());
  }

  /**
   * Merges input typed before this script loaded with the saved work, which was not yet visible.
   */
  private mergeEarlyInput(): void {
    const entry = progress.get(this.task), saved = entry.work, earlyWork = this.readWork();
    if (saved.text && earlyWork.text && saved.text !== earlyWork.text) {
      earlyWork.text = `${saved.text}\n${earlyWork.text}`;
    }
    const otherFields = this.kind === "numbers" ? saved : {};
    const work = { ...otherFields, ...earlyWork, checked: "" };
    progress.save(this.task, {
      work,
      history: pruneHistory(work, [entry, ...entry.history ?? []]),
    });
  }

  private submitAnswer(): void {
    if (this.variants?.isCurrent === false) return; // Its expected answers may be outdated.
    const mark = this.checkAnswer(), done = mark === "right";
    const solution = this.form.querySelector<HTMLDetailsElement>("details.solution");
    if (done && solution && this.kind === "open") solution.open = true;
    this.saveCheckedWork(mark);
    // The answer is marked already, so it stays as it is if Python cannot load.
    if (mark === "wrong") this.showFollowThrough().catch(console.warn);
  }

  private saveCheckedWork(mark: Mark): void {
    // An empty form is no answer, and must not replace a long one on another device.
    if (!hasInput(this.form)) return;
    const work = this.readWork();
    this.saveWork({ ...work, checked: "yes" }, mark === "right");
    if (mark !== "unsure") progress.recordAttempt(this.task, work, mark === "right");
  }

  private async showFollowThrough(): Promise<void> {
    const work = this.readWork(), answers = await computeFollowThrough(this.form);
    if (answers.size && isSameAnswer(work, this.readWork())) {
      showOutcome(this.form, checkBlanks(this.form, answers));
    }
  }

  private async submitExpression(): Promise<void> {
    const work = this.readWork(), outcome = await checkExpression(this.form);
    if (!isSameAnswer(work, this.readWork())) return clearOutcome(this.form);
    showOutcome(this.form, outcome);
    this.saveCheckedWork(outcome.mark);
  }

  private async submitGoal(): Promise<void> {
    const outcome = await checkGoal(this.form);
    showOutcome(this.form, outcome);
    const isMet = outcome.mark === "right";
    if (isMet) this.saveWork({ checked: "yes" }, true);
    progress.recordAttempt(this.task, { passed: isMet ? "yes" : "no" }, isMet);
  }

  private async generateNewVariant(): Promise<void> {
    const seed = await this.variants!.chooseSeed(),
      cache = await this.variants!.generateVariant(seed);
    progress.save(this.task, { work: { seed: String(seed) }, ...cache });
    showOutcome(this.form, { mark: "unsure", verdict: translate("Here are new numbers.") });
  }

  /** Regenerates the saved variant with this build's generator. */
  private regenerateVariant(): Promise<void> {
    return this.runAsyncAction(translate("Making your numbers again…"), async () => {
      const seed = parseSeed(progress.get(this.task).work);
      const cache = await this.variants!.generateVariant(seed), entry = progress.get(this.task);
      if (parseSeed(entry.work) !== seed) return clearOutcome(this.form);
      // Version 1 saved no hashes, so they come from the cached variant that is still shown.
      const hashes = this.variants!.seed === seed ? this.variants!.getIdentity() : {};
      this.updatedSeed = undefined;
      progress.write(this.task, { ...entry, work: { ...hashes, ...entry.work }, ...cache });
      progress.notify();
    });
  }

  /** Handles a corrected generator. Returns whether `entry` can be marked as it is. */
  private updateVariant(entry: Entry): boolean {
    const { work } = entry, current = this.variants!.getIdentity();
    const mayUpdate = this.updatedSeed !== work.seed;
    if (!this.variants!.isCurrent) {
      if (mayUpdate) this.regenerateVariant();
      return false;
    }
    this.updatedSeed = work.seed;
    const hasNewPrompt = work.promptHash && work.promptHash !== current.promptHash;
    const hasNewAnswer = work.checked && work.answerHash && work.answerHash !== current.answerHash;
    if (!hasNewPrompt && !hasNewAnswer) return true;
    if (!mayUpdate) return false;
    if (hasNewPrompt) {
      // The answer was for other numbers.
      const history = pruneHistory({}, [entry, ...entry.history ?? []]);
      progress.write(this.task, { ...entry, work: current, history });
    } else {
      const done = this.checkAnswer() === "right", revoked = (entry.done && !done) || undefined;
      progress.write(this.task, { ...entry, work: { ...work, ...current }, done, revoked });
    }
    progress.notify();
    return false;
  }

  /** Shows the feedback, and returns the mark. */
  private checkAnswer(): Mark {
    const outcome = this.computeOutcome();
    showOutcome(this.form, outcome);
    return outcome.mark;
  }

  private computeOutcome(): Outcome {
    if (this.kind === "one" || this.kind === "several") return checkChoices(this.form);
    if (this.kind !== "open") return checkBlanks(this.form);
    if (!this.readWork().text) {
      return { mark: "unsure", verdict: translate("Write your own answer first.") };
    }
    const comparisonHint = this.form.querySelector(".solution")
      ? translate(" Compare it with the answer below.")
      : "";
    return { mark: "right", verdict: translate("Written. It is not marked.") + comparisonHint };
  }

  /** Ignores calls while busy. Disabling the button instead would drop the keyboard focus. */
  private async runAsyncAction(notice: string, action: () => Promise<void>): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    showOutcome(this.form, {
      mark: "unsure",
      verdict: translate("{notice} Python may have to load first.", { notice }),
    });
    try {
      await action();
    } catch (error) {
      showFailure(this.form, error);
    }
    this.isBusy = false;
  }

  private readWork(): Work {
    const work: Work = this.variants?.getIdentity() ?? {};
    for (const field of queryFields(this.form)) {
      if (field.checked) work[field.value] = "on";
      else if (field.name !== "choice" && field.value.trim()) work[field.name] = field.value;
    }
    return work;
  }

  private saveWork(work: Work, done = false): void {
    const entry = progress.get(this.task);
    // The student is answering the default variant, because the saved one failed to generate.
    const replacesVariant = this.variants && parseSeed(entry.work) !== this.variants.seed;
    let { history } = entry;
    if (replacesVariant) {
      history = pruneHistory(work, [entry, ...history ?? []]);
      this.variants!.isCurrent = true;
    }
    this.renderedState = serializeState({ ...entry, work });
    if (this.variants?.isCurrent) this.updatedSeed = work.seed;
    progress.save(this.task, { work, done, history });
  }

  /** Saved answers are marked again, as the author may have changed the question. */
  private renderSavedWork(): void {
    const saved = progress.get(this.task);
    if (this.renderedState === serializeState(saved)) return;
    this.renderedState = serializeState(saved);
    const work = this.variants?.render(parseSeed(saved.work), saved) === false ? {} : saved.work;
    for (const field of queryFields(this.form)) {
      if (field.name === "choice") field.checked = field.value in work;
      else field.value = work[field.name] ?? "";
    }
    clearOutcome(this.form);
    if (this.variants && !this.updateVariant(saved)) return;
    const needsPython = this.kind === "goal" || this.kind === "expression";
    const isCorrect = work.checked && !needsPython && this.checkAnswer() === "right";
    if (isCorrect && !saved.done) progress.save(this.task, { done: true });
  }
}
