// Dims a demo whose rendered frame is stale.

/** Prevents flicker for a fast reply or a partly typed number. */
const DELAY_MS = 400;

/** Uses a timer, because a delayed CSS transition repaints every chart at each input. */
export class Dimmer {
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private root: HTMLElement) {}

  schedule(): void {
    this.timer ??= setTimeout(() => this.root.classList.add("dimmed"), DELAY_MS);
  }

  clear(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.root.classList.remove("dimmed");
  }
}
