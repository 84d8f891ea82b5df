// The page's RPC client for one Python worker.
import { getErrorMessage } from "../core/dom.ts";
import { DownloadError } from "../core/network.ts";
import {
  canFetch,
  getAssetUrl,
  invalidateScript,
  resolveScriptUrl,
  runScript,
  site,
} from "../core/site.ts";
import { InterruptedError, RestartError } from "./errors.ts";
import type { MessageFromWorker, MessageToWorker, PythonCall } from "./protocol.ts";
import { translate } from "../core/translation.ts";

/** Counted in interval ticks, so that system sleep does not trigger the timeout. */
const TIMEOUT_SECONDS = 45;
const BLOCKED_SECONDS = 3;
/** An aborted call may finish within this time, which is cheaper than a restart. */
const ABORT_GRACE_MS = 500;
const START_ID = 0;

interface PendingCall {
  resolve(result: string): void;
  reject(error: Error): void;
  signal?: AbortSignal;
}

export class PythonClient extends EventTarget {
  /** The download progress, from 0 to 1. Each change dispatches "progress". */
  progress = 0;
  /** Whether a call has run for `BLOCKED_SECONDS`. Each change dispatches "blockedchange". */
  isBlocked = false;
  private worker?: Worker;
  private startup?: Promise<unknown>;
  private pending = new Map<number, PendingCall>();
  private lastId = START_ID;
  private executingId: number | null = null;
  private secondsSinceMessage = 0;
  private watchdog?: ReturnType<typeof setInterval>;
  private abortTimer?: ReturnType<typeof setTimeout>;
  private bypassCache = false;

  get isRunning(): boolean {
    return this.startup !== undefined;
  }

  /** False while a call waits for bundles. Each change dispatches "executingchange". */
  get isExecuting(): boolean {
    return this.executingId !== null;
  }

  /** Starts the worker unless it is running. After a failure, starts a new one. */
  start(extraBundles: string[] = []): Promise<unknown> {
    if (!this.startup) {
      const startup = this.startup = this.awaitReply(START_ID);
      this.progress = 0;
      this.watchdog = setInterval(() => this.checkTimeout(), 1000);
      createWorker().then((worker) => {
        if (startup !== this.startup) return worker.terminate();
        this.worker = worker;
        worker.onmessage = ({ data }) => worker === this.worker && this.handleMessage(data);
        worker.onerror = (event) => {
          event.preventDefault();
          if (event.message) return this.handleFailure(event.message);
          this.handleFailure(
            translate("Its worker could not be loaded."),
            getAssetUrl(site.runtime.worker),
          );
        };
        const assetsUrl = canFetch ? getAssetUrl("") : null, { bundles } = site.runtime;
        const messages = globalThis.lecturepagesMessages;
        if (messages) this.sendMessage({ messages });
        this.sendMessage({
          start: { bundles, assetsUrl, bypassCache: this.bypassCache, extraBundles },
        });
      }).catch((error) => this.handleFailure(getErrorMessage(error)));
    }
    return this.startup;
  }

  /** Aborting `signal` interrupts the call if it does not finish promptly. */
  async call(call: PythonCall, signal?: AbortSignal): Promise<string> {
    await this.start(call.bundles);
    const reply = this.awaitReply(++this.lastId, signal);
    signal?.addEventListener("abort", () => this.scheduleAbort());
    this.sendMessage({ id: this.lastId, call });
    return reply;
  }

  /** Terminates the worker, even in an infinite loop. Every pending call rejects with `message`. */
  stop(message: string): void {
    this.terminate(() => new Error(message));
  }

  /**
   * Interrupts the executing call. Without SharedArrayBuffer, that requires terminating the worker.
   */
  interrupt(message: string): void {
    const interruptedId = this.executingId;
    if (interruptedId === null) return;
    this.terminate((id) =>
      id === interruptedId
        ? new InterruptedError(message)
        : new RestartError(translate("Python was restarted. Try again."))
    );
  }

  private terminate(createError: (id: number) => Error): void {
    this.worker?.terminate();
    clearInterval(this.watchdog);
    this.worker = this.startup = undefined;
    this.setExecuting(null);
    for (const [id, { reject }] of this.pending) reject(createError(id));
    this.pending.clear();
  }

  /** `url` is set for a failed download, which does not invalidate the cached bundles. */
  private handleFailure(reason: string, url?: string): void {
    this.bypassCache ||= !url;
    invalidateScript(site.runtime.worker);
    const message = this.pending.has(START_ID)
      ? translate("Python could not start. {reason}", { reason })
      : translate("Python could not go on. {reason}", { reason });
    this.terminate(() => url ? new DownloadError(message, url) : new Error(message));
  }

  private sendMessage(message: MessageToWorker): void {
    this.worker?.postMessage(message);
  }

  private awaitReply(id: number, signal?: AbortSignal): Promise<string> {
    if (!this.pending.size) this.secondsSinceMessage = 0;
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject, signal }));
  }

  private setExecuting(id: number | null): void {
    this.executingId = id;
    this.dispatchEvent(new Event("executingchange"));
    this.setBlocked(false);
    this.scheduleAbort();
  }

  private setBlocked(isBlocked: boolean): void {
    if (isBlocked === this.isBlocked) return;
    this.isBlocked = isBlocked;
    this.dispatchEvent(new Event("blockedchange"));
  }

  private scheduleAbort(): void {
    clearTimeout(this.abortTimer);
    if (this.executingId === null || !this.pending.get(this.executingId)?.signal?.aborted) return;
    const delayMs = this.isBlocked ? 0 : ABORT_GRACE_MS;
    this.abortTimer = setTimeout(() => this.interrupt(translate("The call was aborted.")), delayMs);
  }

  private checkTimeout(): void {
    if (!this.pending.size) return;
    const hasTimedOut = ++this.secondsSinceMessage >= TIMEOUT_SECONDS;
    if (this.executingId !== null) {
      this.setBlocked(this.secondsSinceMessage >= BLOCKED_SECONDS);
      if (hasTimedOut) {
        this.interrupt(
          translate("Python was stopped after {seconds} seconds.", { seconds: TIMEOUT_SECONDS }),
        );
      }
    } else if (hasTimedOut) {
      const isDownloading = this.pending.has(START_ID) && this.progress < 1;
      const url = isDownloading ? getAssetUrl(site.runtime.worker) : undefined;
      this.handleFailure(
        translate("Nothing has happened for {seconds} seconds.", { seconds: TIMEOUT_SECONDS }),
        url,
      );
    }
  }

  private handleMessage(message: MessageFromWorker): void {
    this.secondsSinceMessage = 0;
    if ("executing" in message) this.setExecuting(message.executing);
    else if ("failed" in message) this.handleFailure(message.failed, message.url);
    else if ("progress" in message) {
      this.progress = message.progress;
      this.dispatchEvent(new Event("progress"));
    } else if ("need" in message) {
      const worker = this.worker;
      runScript<string>(site.runtime.bundles[message.need].script).then(
        (base64) => worker === this.worker && this.sendMessage({ bundle: message.need, base64 }),
        (error) => worker === this.worker && this.handleFailure(getErrorMessage(error)),
      );
    } else {
      const id = "ready" in message ? START_ID : message.id, call = this.pending.get(id);
      this.pending.delete(id);
      if (id === this.executingId) this.setExecuting(null);
      if ("ready" in message) this.bypassCache = false;
      if ("raised" in message) {
        call?.reject(new Error(translate("Python raised {error}", { error: message.raised })));
      } else call?.resolve("result" in message ? message.result : "");
    }
  }
}

async function createWorker(): Promise<Worker> {
  if (typeof WebAssembly === "undefined" || typeof DecompressionStream === "undefined") {
    throw new Error(translate("This browser is too old, or has WebAssembly switched off."));
  }
  // An inline script may have started a worker while the page was being parsed.
  const globals = globalThis as { earlyWorker?: Worker };
  const { earlyWorker } = globals;
  globals.earlyWorker = undefined;
  if (earlyWorker) return earlyWorker;
  // Under file://, Chromium starts a module worker only from a data: URL.
  const workerUrl = canFetch
    ? resolveScriptUrl(site.runtime.worker)
    : `data:text/javascript,${encodeURIComponent(await runScript(site.runtime.workerScript))}`;
  return new Worker(workerUrl, { type: "module" });
}

/** The interpreter that all demos share. It persists across navigations. */
export const python = new PythonClient();
