// A demo's state and its exchange with Python. It has no DOM: views and goals subscribe to it.
import { InterruptedError, RestartError } from "../python/errors.ts";
import type { ControlValues, DemoReply, DemoStep, EncodedFrame } from "../python/messages.ts";
import { type DemoPayload, getPrecomputedFrame } from "./frame.ts";
import { translate } from "../core/translation.ts";

export type SessionStatus = "static" | "loading" | "live" | "precomputed" | "error";

/** `input` is a user's edit; each other change names the part of the session that changed. */
export type SessionChange = "input" | "values" | "messages" | "frame" | "status";

/** The next request waits for a promise that a listener returns for `frame`. */
export type Listener = (change: SessionChange) => void | Promise<void>;

export interface DemoBackend {
  readonly isRunning: boolean;
  /** The status once the backend answers, if that is not "live". */
  readonly readyStatus?: "precomputed";
  start(): Promise<unknown>;
  loadPayload(): Promise<DemoPayload>;
  /** Sends Python the files that `values` refers to. */
  sendFiles(values: ControlValues): Promise<void>;
  /** Aborting `signal` interrupts a request that does not finish promptly. */
  respond(values: ControlValues, steps: DemoStep[], signal: AbortSignal): Promise<DemoReply>;
}

export class DemoSession {
  /** The values that the controls display. */
  values: ControlValues;
  status: SessionStatus = "static";
  /** Whether the values have been set by the user or from the URL. */
  isModified = false;
  /** Whether the frame lags behind the values. */
  isBusy = false;
  /** Whether Python has no frame for the values, because it rejected them. */
  isRejected = false;
  /** The latest frame, and the values that produced it. */
  result?: { frame: EncodedFrame; values: ControlValues };
  /** The latest reply, which also tells the position of an animation. */
  reply?: DemoReply;
  validationErrors: Record<string, string> = {};
  notice = "";
  /** Set while `status` is "error". */
  error?: unknown;
  /** The current step's values, to which `reset` returns instead of the defaults. */
  baseline: ControlValues = {};
  private listeners = new Set<Listener>();
  /** The values of Python's last reply, and the user's steps since then. */
  private confirmedValues: ControlValues;
  private steps: DemoStep[] = [{ set: {} }];
  private sentStepCount = 0;
  private request?: AbortController;
  private isSyncing = false;
  private isClosed = false;

  /** `fileControls` names the controls whose values are upload ids. */
  constructor(
    readonly defaults: ControlValues,
    private backend: DemoBackend,
    private fileControls: string[],
  ) {
    this.values = this.confirmedValues = defaults;
  }

  get isReady(): boolean {
    return this.status === "live" || this.status === "precomputed";
  }

  /** Whether the frame on display belongs to earlier values. */
  get isStale(): boolean {
    return this.isBusy || this.isRejected;
  }

  get hasOpenFile(): boolean {
    return this.fileControls.some((name) => this.values[name]);
  }

  /** The values to serialize in a URL. Empty while a file is open, as they depend on that file. */
  get linkableValues(): ControlValues {
    const entries = this.hasOpenFile ? [] : Object.entries(this.values);
    return Object.fromEntries(entries.filter(([name]) => !this.fileControls.includes(name)));
  }

  subscribe(listener: Listener, signal?: AbortSignal): void {
    this.listeners.add(listener);
    signal?.addEventListener("abort", () => this.listeners.delete(listener));
  }

  start(): void {
    if (this.status === "static" || this.status === "error") this.setStatus("loading");
    this.synchronize();
    if (this.values !== this.defaults) this.showPrecomputedFrame();
  }

  close(): void {
    this.isClosed = true;
    this.request?.abort();
    this.emit("status");
  }

  set(values: ControlValues): void {
    if (this.hasValues(values)) return;
    this.values = { ...this.values, ...values };
    const previous = this.steps.at(-1);
    // Coalesce unsent edits, so that requests never queue up.
    if (this.steps.length > this.sentStepCount && previous && "set" in previous) {
      Object.assign(previous.set, values);
    } else this.steps.push({ set: { ...values } });
    this.handleInput();
  }

  press(name: string): void {
    this.steps.push({ press: name });
    this.handleInput();
  }

  /** Replaces the whole state by the defaults and `overrides`, abandoning any request. */
  reset(overrides: ControlValues, isModified = true): void {
    const values = { ...this.defaults, ...this.baseline, ...overrides };
    if (this.hasValues(values) && !this.isBusy) {
      if (!isModified) this.isModified = false;
      return;
    }
    this.request?.abort();
    this.isModified = isModified;
    this.values = this.confirmedValues = values;
    this.steps = [{ set: {} }];
    this.sentStepCount = 0;
    if (this.status === "error") this.setStatus("loading");
    this.requestFrame();
  }

  /** Resolves once Python has answered every step. */
  waitUntilSettled(): Promise<void> {
    if (this.status === "static" || this.status === "error") this.start();
    return new Promise((resolve, reject) => {
      const subscription = new AbortController();
      const checkStatus = () => {
        if (this.status === "error" || this.isClosed) {
          reject(new Error(translate("The demo is not running. See its message.")));
        } else if (this.isReady && !this.isBusy) resolve();
        else return;
        subscription.abort();
      };
      this.subscribe(checkStatus, subscription.signal);
      checkStatus();
    });
  }

  private hasValues(values: ControlValues): boolean {
    return Object.keys(values).every((name) => values[name] === this.values[name]);
  }

  private handleInput(): void {
    this.isModified = true;
    this.emit("input");
    this.requestFrame();
  }

  private requestFrame(): void {
    this.emit("values");
    this.setBusy(true);
    if (this.status === "static") return;
    if (!this.isReady) this.showPrecomputedFrame();
    if (this.status !== "error" || this.backend.isRunning) this.synchronize();
  }

  /** Until Python is live, uses a precomputed frame if one matches the values. */
  private async showPrecomputedFrame(): Promise<void> {
    const payload = await this.backend.loadPayload().catch(() => undefined);
    if (!payload || this.isReady || this.steps.some((step) => "press" in step)) return;
    const values = this.values, frame = getPrecomputedFrame(payload, this.defaults, values);
    if (!frame) return;
    await this.showFrame(frame, values);
    if (values === this.values) this.setBusy(false);
  }

  private async synchronize(): Promise<void> {
    if (this.isSyncing) return;
    this.isSyncing = true;
    try {
      do {
        if (!this.isReady || !this.backend.isRunning) await this.startBackend();
        if (this.steps.length) await this.sendSteps().catch((error) => this.recover(error));
      } while ((this.steps.length || !this.isReady) && !this.isClosed);
      this.setBusy(false);
    } catch (error) {
      // Drop button presses: one that raised an exception would raise it at every retry.
      if (this.backend.isRunning) {
        this.steps = this.steps.map((step) => "set" in step ? step : { set: {} });
      }
      this.setStatus("error", error);
    } finally {
      this.isSyncing = false;
    }
  }

  private async startBackend(): Promise<void> {
    if (this.isReady) this.setStatus("loading");
    const payload = this.backend.loadPayload(), startup = this.backend.start();
    // Python need not wait for the payload, but a failure of either is reported at once.
    await Promise.race([startup, payload.then(() => startup)]);
    if (!this.steps.length) this.setStatus(this.backend.readyStatus ?? "live");
  }

  private async sendSteps(): Promise<void> {
    // A file may be chosen while another is being sent.
    for (let sentValues; sentValues !== this.values;) {
      await this.backend.sendFiles(sentValues = this.values);
    }
    if (this.isClosed) return;
    const { signal } = this.request = new AbortController();
    this.sentStepCount = this.steps.length;
    try {
      const reply = await this.backend.respond(this.confirmedValues, this.steps, signal);
      await this.backend.loadPayload();
      if (signal.aborted) return;
      await this.acceptReply(reply);
      this.setStatus(this.backend.readyStatus ?? "live");
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.sentStepCount = 0;
    }
  }

  private async acceptReply(reply: DemoReply): Promise<void> {
    this.steps = this.steps.slice(this.sentStepCount);
    this.sentStepCount = 0;
    // An animation has not reached the requested frame yet.
    if (reply.partialIndex !== undefined && !this.steps.length) this.steps.push({ set: {} });
    this.reply = reply;
    this.confirmedValues = reply.values;
    const edits = this.steps.map((step) => "set" in step ? step.set : {});
    this.values = Object.assign({}, reply.values, ...edits);
    this.validationErrors = reply.errors;
    this.notice = reply.notice;
    this.isRejected = !reply.frame;
    this.emit("values");
    this.emit("messages");
    if (reply.frame) await this.showFrame(reply.frame, reply.values);
  }

  /** After an interrupt, restores the last values that had a frame, and reuses that frame. */
  private async recover(error: unknown): Promise<void> {
    if (error instanceof RestartError) return;
    if (!(error instanceof InterruptedError)) throw error;
    const initial = { frame: (await this.backend.loadPayload()).frame, values: this.defaults };
    const previous = this.result ?? initial;
    // A file that has been replaced or closed cannot be sent again.
    const isFileLost = this.fileControls.some((name) =>
      previous.values[name] && previous.values[name] !== this.values[name]
    );
    const { frame, values } = isFileLost ? initial : previous;
    const notice = translate("{error} The demo is back at its last working settings.", {
      error: error.message,
    });
    this.steps = [];
    this.setStatus("loading");
    await this.acceptReply({ values, errors: {}, notice, frame });
    if (!this.steps.length) this.setBusy(false);
  }

  private async showFrame(frame: EncodedFrame, values: ControlValues): Promise<void> {
    this.result = { frame, values };
    this.isRejected = false;
    await Promise.all(this.emit("frame"));
  }

  private setStatus(status: SessionStatus, error?: unknown): void {
    if (status === this.status && error === this.error) return;
    this.status = status;
    this.error = error;
    this.emit("status");
  }

  private setBusy(isBusy: boolean): void {
    if (isBusy === this.isBusy) return;
    this.isBusy = isBusy;
    this.emit("status");
  }

  private emit(change: SessionChange): ReturnType<Listener>[] {
    return [...this.listeners].map((listener) => listener(change));
  }
}
