// Runs the cells of a page, one at a time and in one namespace. Python decides which must run.
import { type Feature, getErrorMessage, queryElements } from "../core/dom.ts";
import { runScript } from "../core/site.ts";
import { translate } from "../core/translation.ts";
import type { CellPlanRequest, CellResult, CellStep, CellStepRequest } from "../python/messages.ts";
import { Cell, type CellActions } from "./cell.ts";
import { adoptEditedCells } from "./cell-edits.ts";
import { renderOutputs } from "./cell-output.ts";
import { progressRestored } from "./progress.ts";
import {
  type CallPython,
  restartPython,
  RunStoppedError,
  runStudentCode,
  stopRun,
} from "./student-python.ts";

const MODULE = "pycore._cells.worker";
const BUNDLES = ["rest", "cells", "plot"];
/** Below the timeout of the worker's client. */
const TIMEOUT_SECONDS = 40;

export const mountCells: Feature = (page, signal) => {
  const roots = queryElements(page, "[data-cell]");
  if (!roots.length) return;
  const runner = new CellRunner(roots, page.dataset.path!, signal);
  progressRestored.then(() => adoptEditedCells(runner.cells));
  signal.addEventListener("abort", () => runner.resetNamespace());
};

class CellRunner implements CellActions {
  readonly cells: Cell[];
  /** The first cell is running. */
  private queue: Cell[] = [];

  constructor(roots: HTMLElement[], page: string, signal: AbortSignal) {
    this.cells = roots.map((root) => new Cell(root, page, this, signal));
  }

  async run(cell: Cell): Promise<void> {
    cell.setBusy(true);
    cell.showStatus(translate("Waiting…"));
    if (this.queue.push(cell) > 1) return;
    try {
      for (; this.queue.length; this.queue.shift()!.setBusy(false)) {
        await this.runCell(this.queue[0]);
      }
    } catch (error) {
      for (const queued of this.queue.splice(0)) {
        queued.showStatus(getErrorMessage(error), { isAlert: !(error instanceof RunStoppedError) });
        queued.setBusy(false);
      }
    }
  }

  stop(): void {
    stopRun(translate("Stopped. Your code is still here."));
  }

  resetNamespace(): void {
    restartPython(translate("Stopped."));
  }

  private async runCell(target: Cell): Promise<void> {
    const onProgress = (fraction: number | null) =>
      target.showStatus(fraction === null ? translate("Running…") : translate("Loading Python…"), {
        fraction,
      });
    const options = { bundles: BUNDLES, timeoutSeconds: TIMEOUT_SECONDS, onProgress };
    const failure = await runStudentCode(options, (call) => this.runWithInputs(call, target));
    target.showStatus(failure || translate("Finished."), { isAlert: !!failure });
  }

  /** Returns the message that explains a failure, or "". */
  private async runWithInputs(callPython: CallPython, target: Cell): Promise<string> {
    // Each cell follows its preamble, so it has an odd index in Python's list.
    const request: CellPlanRequest = {
      codes: this.cells.flatMap((cell) => [cell.config.preamble, cell.code]),
      files: this.cells.flatMap((cell) => [[], Object.keys(cell.config.files)]),
      target: 2 * this.cells.indexOf(target) + 1,
      directory: target.config.directory,
    };
    for (const step of await callPython<CellStep[]>(MODULE, "plan_run_to_json", request)) {
      const cell = step.cell % 2 ? this.cells[(step.cell - 1) / 2] : undefined;
      if (step.files.length) target.showStatus(translate("Loading files…"));
      const { status, outputs } = await this.runStep(callPython, step, request.directory);
      if (status === "outdated") return this.runWithInputs(callPython, target);
      const hasFailed = status === "failed";
      if (outputs) cell?.showOutput(await renderOutputs(outputs), cell === target || hasFailed);
      if (!hasFailed) continue;
      if (cell === target) return translate("Finished with an error.");
      return cell
        ? translate("This needs a cell above, which failed. Its error is shown there.")
        : translate("This cannot run in a browser: it needs code that is not published.");
    }
    return "";
  }

  private async runStep(
    callPython: CallPython,
    { cell, files: paths }: CellStep,
    directory: string,
  ): Promise<CellResult> {
    const assets = Object.assign({}, ...this.cells.map(({ config }) => config.files));
    const loadFile = async (path: string) => [path, await runScript<string>(assets[path])];
    const files = Object.fromEntries(await Promise.all(paths.map(loadFile)));
    const request: CellStepRequest = { cell, files, directory };
    return callPython(MODULE, "run_step_to_json", request);
  }
}
