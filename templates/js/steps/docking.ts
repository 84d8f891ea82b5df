// Moves a demo beside the questions about it while they are on screen, and back again.
import { createElement, queryElement, queryElements } from "../core/dom.ts";
import { getVisibleRegion, isPresenting } from "./viewport.ts";

export class Docking {
  /** Keeps the demo's own position, and its height, while it is in a dock. */
  private home = createElement("div", { className: "wide" });
  private location: HTMLElement = this.home;
  private homeStory: HTMLElement | null;

  constructor(private figure: HTMLElement, private docks: HTMLElement[], signal: AbortSignal) {
    this.homeStory = figure.closest(".story");
    for (const dock of docks) {
      queryElement(dock, ".stage").append(this.createPreview());
      dock.addEventListener("focusin", () => this.moveTo(dock));
    }
    for (const target of [this.home, ...docks]) {
      target.addEventListener("pointerdown", () => this.moveTo(target));
    }
    addEventListener("beforeprint", () => this.returnHome(), { signal });
  }

  update(): void {
    if (isPresenting()) {
      return this.moveTo(this.docks.find((dock) => !dock.closest("[data-offstage]")) ?? this.home);
    }
    const { top, bottom } = getVisibleRegion(), middle = (top + bottom) / 2;
    const getDistance = (location: HTMLElement) => {
      const ownElement = this.location === this.home ? this.figure : this.home;
      const element = location === this.home ? this.homeStory ?? ownElement : location;
      const box = element.getBoundingClientRect();
      return box.height ? Math.max(0, box.top - middle, middle - box.bottom) : Infinity;
    };
    // The keyboard's focus scrolls the page, which must not take the control away.
    const isInUse = this.figure.querySelector(":focus-visible") !== null;
    if (isInUse && getDistance(this.location) < middle - top) return;
    const locations = [this.location, this.home, ...this.docks];
    const distances = locations.map(getDistance);
    this.moveTo(locations[distances.indexOf(Math.min(...distances))]);
  }

  returnHome(): void {
    this.moveTo(this.home);
  }

  private moveTo(target: HTMLElement): void {
    const { figure, home, location } = this;
    if (target === location) return;
    const preview = this.createPreview();
    if (location === home) {
      const { height, marginBlock } = getComputedStyle(figure);
      Object.assign(home.style, { height, marginBlock });
      home.replaceChildren(preview);
      swapElements(figure, home);
    } else figure.replaceWith(preview);
    if (target === home) swapElements(home, figure);
    else {
      figure.removeAttribute("data-offstage");
      queryElement(target, ".stage").replaceChildren(figure);
    }
    this.location = target;
  }

  /** A faded copy of the first charts, so that a vacated position is not blank. */
  private createPreview(): HTMLElement {
    const preview = createElement("div", { className: "demo-preview", inert: true });
    const isVisible = (chart: HTMLElement) => getComputedStyle(chart).display !== "none";
    for (const chart of queryElements(this.figure, ".chart").filter(isVisible).slice(0, 2)) {
      const copy = queryElement(chart, "svg").cloneNode(true) as SVGElement;
      for (const element of queryElements(copy, "[id]")) element.remove();
      preview.append(copy);
    }
    return preview;
  }
}

/** The replacement also takes over whether the current slide hides it. */
function swapElements(current: HTMLElement, replacement: HTMLElement): void {
  replacement.toggleAttribute("data-offstage", "offstage" in current.dataset);
  current.replaceWith(replacement);
}
