// Renders a demo's session into its element.
import { getErrorMessage, onNearViewport, queryElement, setText } from "../core/dom.ts";
import { python } from "../python/client.ts";
import type { Controls } from "./controls.ts";
import { Dimmer } from "./dimmer.ts";
import { FrameRenderer, type Transition } from "./frame-renderer.ts";
import type { DemoSession, SessionChange } from "./session.ts";
import { translate } from "../core/translation.ts";

const ANNOUNCE_DELAY_MS = 900;

export class DemoView {
  /** Animates the next frame, unless the user edits a value first. */
  transition?: Transition;
  private dimmer: Dimmer;
  private renderer?: Promise<FrameRenderer>;
  private announceTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private root: HTMLElement,
    private session: DemoSession,
    private controls: Controls,
    private signal: AbortSignal,
  ) {
    this.dimmer = new Dimmer(root);
    controls.renderValues(session.values);
    session.subscribe((change) => this.render(change), signal);
    python.addEventListener("progress", () => {
      queryElement<HTMLProgressElement>(root, "progress").value = python.progress;
    }, { signal });
    python.addEventListener("blockedchange", () => this.renderStatus(), { signal });
    signal.addEventListener(
      "abort",
      () => this.renderer?.then((renderer) => renderer.dispose(), () => {}),
    );
    queryElement(root, ".stop").onclick = () => {
      // The button is about to be hidden, which would drop the focus.
      queryElement(root, ".controls").focus({ preventScroll: true });
      python.interrupt(translate("Python was stopped."));
    };
  }

  loadRenderer(): Promise<FrameRenderer> {
    return this.renderer ??= FrameRenderer.load(this.root).then(
      (renderer) => {
        this.controls.renderOptions(renderer.frame, this.session.defaults);
        onNearViewport(this.root, this.signal, () => renderer.createViews());
        return renderer;
      },
      (error) => {
        this.renderer = undefined;
        throw error;
      },
    );
  }

  private render(change: SessionChange): void | Promise<void> {
    if (change === "frame") return this.renderFrame();
    if (change === "input") this.transition = undefined;
    if (change === "values") this.controls.renderValues(this.session.values);
    if (change === "status") this.renderStatus();
    if (change === "messages") {
      this.controls.renderErrors(this.session.validationErrors);
      setText(queryElement(this.root, ".notice"), this.session.notice);
    }
  }

  private async renderFrame(): Promise<void> {
    const { frame, values } = this.session.result!;
    this.controls.renderOptions(frame, values);
    const transition = this.transition;
    this.transition = undefined;
    await (await this.loadRenderer()).render(frame, this.session.hasOpenFile, transition);
    // Each frame restarts the timer, so a drag is not dimmed while frames keep arriving.
    this.dimmer.clear();
    if (this.session.isBusy) this.dimmer.schedule();
    clearTimeout(this.announceTimer);
    const announce = () => setText(queryElement(this.root, ".announcer"), frame.sentence);
    if (this.session.isModified) this.announceTimer = setTimeout(announce, ANNOUNCE_DELAY_MS);
  }

  private renderStatus(): void {
    const { root, session: { status, isBusy, isStale, error } } = this;
    if (root.dataset.state !== status) root.dataset.state = status;
    root.setAttribute("aria-busy", String(isBusy));
    root.toggleAttribute("data-blocked", python.isBlocked);
    const banner = queryElement(root, ".blocked");
    if (banner.hidden === python.isBlocked) banner.hidden = !python.isBlocked;
    setText(queryElement(root, ".failure span"), status === "error" ? getErrorMessage(error) : "");
    if (isStale) this.dimmer.schedule();
    else this.dimmer.clear();
  }
}
