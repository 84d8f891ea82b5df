// One demo on the page: connects its session to Python, its controls, its view and the URL.
import { type Feature, onNearViewport, queryElement, queryElements } from "../core/dom.ts";
import { site } from "../core/site.ts";
import { python } from "../python/client.ts";
import type { ControlValues, DemoRequest } from "../python/messages.ts";
import { type ControlHost, Controls, LIST_KINDS } from "./controls.ts";
import { createGridBackend } from "./grid-backend.ts";
import { retryFailedDownloads } from "./reconnect.ts";
import { type DemoBackend, DemoSession } from "./session.ts";
import { FileUploads } from "./uploads.ts";
import { UrlState } from "./url-state.ts";
import { DemoView } from "./view.ts";

/** The demos of the current page, by instance key: `roc`, then `roc-2`. */
export const demos = new Map<string, Demo>();

export const mountDemos: Feature = (page, signal) => {
  demos.clear();
  for (const root of queryElements(page, "[data-demo]")) {
    root.dataset.instance ??= root.dataset.demo; // A course may have its own demo.html.
    demos.set(root.dataset.instance!, new Demo(root, signal));
  }
  const startAll = () => demos.forEach((demo) => demo.session.start());
  // An iframe may be far below the host page's viewport, or in a collapsed section.
  if (parent === window) startAll();
  else demos.forEach((demo) => onNearViewport(demo.root, signal, startAll));
};

export class Demo implements ControlHost {
  readonly name: string;
  readonly uploads: FileUploads;
  readonly session: DemoSession;
  readonly view: DemoView;
  readonly urlState: UrlState;
  private controls: Controls;

  constructor(readonly root: HTMLElement, readonly signal: AbortSignal) {
    this.name = root.dataset.demo!;
    this.uploads = new FileUploads(root.dataset.instance!);
    const defaults = JSON.parse(root.dataset.values!);
    const loadPayload = async () => (await this.view.loadRenderer()).payload;
    this.session = new DemoSession(
      defaults,
      "precomputed" in root.dataset
        ? createGridBackend(defaults, loadPayload)
        : this.createBackend(loadPayload),
      queryElements(root, "[data-kind=file]").map(({ dataset }) => dataset.control!),
    );
    this.controls = new Controls(this);
    this.view = new DemoView(root, this.session, this.controls, signal);
    this.urlState = new UrlState(
      this.session,
      "alone" in root.dataset ? "" : `${root.dataset.instance}.`,
      signal,
    );
    retryFailedDownloads(this.session, signal);
    signal.addEventListener("abort", () => this.session.close());
    queryElement(root, ".reset").onclick = () => this.reset();
    queryElement(root, ".retry").onclick = () => {
      for (const { session } of demos.values()) if (session.status === "error") session.start();
    };
  }

  set(values: ControlValues): void {
    this.session.set(values);
  }

  /**
   * A new file clears the list controls. Closing it resets all values, so that none leaks into the
   * URL.
   */
  setFile(name: string, uploadId: string): void {
    const clearedLists = this.controls.getNamesByKind(...LIST_KINDS).map((list) => [list, ""]);
    if (uploadId) this.set({ ...Object.fromEntries(clearedLists), [name]: uploadId });
    else this.session.reset({});
  }

  press(name: string): void {
    this.session.press(name);
  }

  /** Pins marked `data-kept` survive a reset, unless they are invalid. */
  private reset(): void {
    const pins = queryElements<HTMLInputElement>(this.root, "[data-kept]:not([aria-invalid=true])");
    const { values } = this.session;
    this.session.reset(Object.fromEntries(pins.map(({ name }) => [name, values[name]])));
  }

  private createBackend(loadPayload: DemoBackend["loadPayload"]): DemoBackend {
    const bundles = site.packages[this.name];
    const call = { module: "pycore.demo.respond", name: "respond_to_json", bundles };
    return {
      get isRunning() {
        return python.isRunning;
      },
      start: () => python.start(bundles),
      loadPayload,
      sendFiles: (values) => this.uploads.send(values),
      respond: async (values, steps, signal) => {
        const argument = JSON.stringify({ demo: this.name, values, steps } satisfies DemoRequest);
        return JSON.parse(await python.call({ ...call, argument }, signal));
      },
    };
  }
}
