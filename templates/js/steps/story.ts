// A demo with steps: applies the values and the scene of the step that is being read.
import { queryElement, queryElements } from "../core/dom.ts";
import { findFragmentTarget } from "../core/navigation/fragment.ts";
import type { Demo } from "../demo/demo.ts";
import type { ControlValues } from "../python/messages.ts";
import { animateLayout, animateNextFrame } from "./motion.ts";
import { getVisibleRegion, isPresenting } from "./viewport.ts";

/** A step starts when its top passes this fraction of the height that is free for text. */
const TRIGGER_BESIDE_FIGURE = 0.5;
const TRIGGER_BELOW_FIGURE = 0.42;

export class Story {
  private steps: HTMLElement[];
  private activeStep?: HTMLElement;
  private scrolledStep?: HTMLElement;
  /** Values to apply once instead of a step's own: a link's, or an unfinished answer. */
  private pendingValues = new Map<Element | undefined, ControlValues>();

  constructor(private root: HTMLElement, private demo: Demo, signal: AbortSignal) {
    this.steps = queryElements(root, ".step");
    this.readLink();
    addEventListener("hashchange", () => this.readLink(), { signal });
    // The keyboard can reach a step that is visible but not yet past the trigger.
    for (const step of this.steps) {
      step.addEventListener("focusin", () => this.activateStep(step));
    }
  }

  update(): void {
    const step = this.root.contains(this.demo.root) ? this.findCurrentStep() : this.steps.at(-1);
    // Until the scroll position reaches another step, one that the focus has activated stays.
    if (step && step !== this.scrolledStep) this.activateStep(this.scrolledStep = step);
  }

  activateStep(step: HTMLElement): void {
    const { activeStep: previous, demo: { root, session, urlState } } = this;
    if (step === previous || !this.steps.includes(step)) return;
    if (previous?.querySelector("[data-task]") && session.isModified) {
      this.pendingValues.set(previous, session.values);
    }
    this.activeStep = step;
    for (const other of this.steps) other.classList.toggle("active", other === step);
    animateLayout(root, () => {
      root.dataset.scene = String(this.steps.indexOf(step));
      const charts = queryElements(root, ".chart")
        .filter((chart) => getComputedStyle(chart).display !== "none");
      // A question needs the height of a column.
      this.root.toggleAttribute(
        "data-wide",
        charts.length > 1 && !step.querySelector("[data-task]"),
      );
    });
    // The step may have hidden the focused control, which would send the focus to the page's start.
    const focused = document.activeElement;
    if (focused && root.contains(focused) && !focused.getClientRects().length) {
      root.tabIndex = -1;
      root.focus({ preventScroll: true });
    }
    urlState.anchor = step.id;
    session.baseline = JSON.parse(step.dataset.start!);
    const values = this.pendingValues.get(step);
    this.pendingValues.delete(step);
    // A step that changes no value keeps the reader's own.
    if (values || step.dataset.start !== previous?.dataset.start) {
      const files = session.hasOpenFile ? session.values : undefined;
      animateNextFrame(this.demo, () => session.reset(values ?? files ?? {}, !!(values ?? files)));
    }
    root.dispatchEvent(new Event("stepchange"));
  }

  private readLink(): void {
    const values = this.demo.urlState.readUrl(), step = findFragmentTarget()?.closest(".step");
    if (!values) return;
    const target = this.steps.find((other) => other === step) ?? this.steps.at(-1);
    if (target !== this.activeStep) this.pendingValues.set(target, values);
  }

  private findCurrentStep(): HTMLElement | undefined {
    if (isPresenting()) return this.steps.find((step) => !("offstage" in step.dataset));
    const stage = queryElement(this.root, ".stage").getBoundingClientRect();
    const isBelow = stage.left < this.steps[0].getBoundingClientRect().right - 1;
    const region = getVisibleRegion();
    const top = isBelow ? Math.max(region.top, stage.bottom) : region.top;
    const fraction = isBelow ? TRIGGER_BELOW_FIGURE : TRIGGER_BESIDE_FIGURE;
    const trigger = top + fraction * (region.bottom - top);
    // A story inside a closed dropdown has no position.
    const isPast = (step: HTMLElement) =>
      step.offsetHeight && step.getBoundingClientRect().top <= trigger;
    return this.steps.findLast(isPast) ?? this.steps[0];
  }
}
