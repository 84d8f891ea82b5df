// The worker for exercises and cells. It can be terminated without affecting the demos.
import { translate } from "../core/translation.ts";
import { PythonClient } from "../python/client.ts";

const python = new PythonClient();
let rejectRun: ((error: Error) => void) | undefined;

/** The run was stopped deliberately; the worker did not fail. */
export class RunStoppedError extends Error {}

export type CallPython = <Result>(module: string, name: string, request: object) => Promise<Result>;

interface RunOptions {
  bundles: string[];
  /** For each call. Downloads do not count. */
  timeoutSeconds: number;
  /** Receives the fraction of a download that is complete, or null when code starts. */
  onProgress(fraction: number | null): void;
}

/** Stops the current run, if any, then lets `run` call Python until it ends or is stopped. */
export async function runStudentCode<Result>(
  { bundles, timeoutSeconds: seconds, onProgress }: RunOptions,
  run: (callPython: CallPython) => Promise<Result>,
): Promise<Result> {
  stopRun(translate("Stopped, because you ran other code."));
  const controller = new AbortController(), { signal } = controller;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stopped = new Promise<never>((_, reject) => rejectRun = reject), ownReject = rejectRun;
  python.addEventListener("progress", () => onProgress(python.progress), { signal });
  python.addEventListener("executingchange", () => {
    clearTimeout(timer);
    if (!python.isExecuting) return;
    onProgress(null);
    const reason = translate("Stopped after {seconds} seconds. Does a loop never end?", {
      seconds,
    });
    timer = setTimeout(() => stopRun(reason), 1000 * seconds);
  }, { signal });
  const callPython: CallPython = async (module, name, request) => {
    if (signal.aborted) throw signal.reason;
    const argument = JSON.stringify(request);
    return JSON.parse(await python.call({ module, name, argument, bundles }));
  };
  try {
    if (!python.isRunning) onProgress(0);
    return await Promise.race([stopped, run(callPython)]);
  } finally {
    if (rejectRun === ownReject) rejectRun = undefined;
    clearTimeout(timer);
    controller.abort();
  }
}

/** Stops the current run, if any. */
export function stopRun(reason: string): void {
  if (rejectRun) restartPython(reason);
}

/** Discards every variable and module. The next run starts a new worker. */
export function restartPython(reason: string): void {
  rejectRun?.(new RunStoppedError(reason));
  rejectRun = undefined;
  python.stop(reason);
}
