// Repeats a step of an animation. Each step waits until its frame is painted, so a slow device
// plays more slowly and skips nothing.
import type { ControlHost } from "./controls.ts";
import type { DemoSession } from "./session.ts";

export interface Animation {
  /** Sets the controls for the next frame. Returns false if there is none. */
  advance(): boolean;
  getIntervalMs(): number;
  renderState(isPlaying: boolean): void;
}

export class Pacer {
  private run?: AbortController;

  constructor(private host: ControlHost, private animation: Animation) {
    // An animation that nobody sees would keep a phone's processor busy.
    const observer = new IntersectionObserver((entries) => {
      if (!entries.at(-1)!.isIntersecting) this.pause();
    });
    observer.observe(host.root);
    host.signal.addEventListener("abort", () => {
      observer.disconnect();
      this.pause();
    });
  }

  get isPlaying(): boolean {
    return this.run !== undefined;
  }

  /** Displays the frame of the current values, then each later one. */
  async play(): Promise<void> {
    const { session } = this.host, { signal } = this.setRun(new AbortController())!;
    if (session.status === "static" || session.status === "error") session.start();
    let dueTime = performance.now();
    for (;;) {
      dueTime += this.animation.getIntervalMs();
      await waitUntilRendered(session, signal);
      const { values } = session;
      // A late frame delays the later ones, which would otherwise follow in a burst.
      dueTime = Math.max(dueTime, performance.now());
      do await new Promise(requestAnimationFrame); while (performance.now() < dueTime);
      // A task after the animation frame, so that the browser paints before the values change.
      await new Promise((resolve) => setTimeout(resolve));
      if (signal.aborted) return;
      // Another control has changed meanwhile, and its frame must be painted first.
      if (session.values !== values) continue;
      if (session.status === "error" || !this.animation.advance()) return this.pause();
    }
  }

  pause(): void {
    if (this.run) this.setRun(undefined);
  }

  private setRun(run: AbortController | undefined): AbortController | undefined {
    this.run?.abort();
    this.run = run;
    this.host.root.toggleAttribute("data-playing", this.isPlaying);
    this.animation.renderState(this.isPlaying);
    return run;
  }
}

function waitUntilRendered(session: DemoSession, signal: AbortSignal): Promise<void> {
  const subscription = new AbortController();
  return new Promise<void>((resolve) => {
    const checkStatus = () => {
      if (!session.isBusy || session.status === "error") resolve();
    };
    session.subscribe(checkStatus, subscription.signal);
    signal.addEventListener("abort", () => resolve(), { signal: subscription.signal });
    checkStatus();
  }).finally(() => subscription.abort());
}
