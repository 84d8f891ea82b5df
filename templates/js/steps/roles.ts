// `{set}` links and `{readout}` numbers in the text.
import { queryElements } from "../core/dom.ts";
import type { Demo } from "../demo/demo.ts";
import type { DemoStep } from "../python/messages.ts";
import { animateNextFrame } from "./motion.ts";
import type { Story } from "./story.ts";
import { getVisibleRegion, isPresenting, prefersReducedMotion } from "./viewport.ts";

export function bindSetLinks(page: HTMLElement, key: string, demo: Demo, story?: Story): void {
  for (const link of queryElements(page, `[data-set-in="${CSS.escape(key)}"]`)) {
    link.onclick = (event) => {
      if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      const step = link.closest<HTMLElement>(`[data-story="${CSS.escape(key)}"] .step`);
      if (step) story?.activateStep(step);
      else revealDemo(demo, story);
      animateNextFrame(demo, () => {
        for (const request of JSON.parse(link.dataset.requests!) as DemoStep[]) {
          if ("set" in request) demo.session.set(request.set);
          else demo.session.press(request.press);
        }
      });
    };
  }
}

/** Scrolls to the charts if most of them is out of view, so that the link has a visible effect. */
function revealDemo({ root }: Demo, story?: Story): void {
  const target = root.querySelector(".charts:has(.chart)") ?? root;
  const box = target.getBoundingClientRect(), { top, bottom } = getVisibleRegion();
  const visibleHeight = Math.min(box.bottom, bottom) - Math.max(box.top, top);
  if (isPresenting() || visibleHeight > Math.min(box.height, bottom - top) / 2) return;
  // A story's step follows the scroll position, and must change before the link's values apply.
  const behavior = story || prefersReducedMotion() ? "instant" : "smooth";
  target.scrollIntoView({ block: "nearest", behavior });
  story?.update();
}

/** In a step that is not the current one, a number keeps the value of that step's own settings. */
export function bindLiveReadouts(
  page: HTMLElement,
  key: string,
  { root, session }: Demo,
  signal: AbortSignal,
): void {
  const readouts = queryElements(page, `[data-readout-of="${CSS.escape(key)}"]`).map((element) => ({
    element,
    step: element.closest(`[data-story="${CSS.escape(key)}"]:not(.dock) .step`),
    builtNodes: [...element.childNodes],
  }));
  if (!readouts.length) return;
  const render = (isPrinting = false) => {
    for (const { element, step, builtNodes } of readouts) {
      const output = root.querySelector(`output[name="${CSS.escape(element.dataset.name!)}"]`);
      if (step && (isPrinting || !step.matches(".active"))) element.replaceChildren(...builtNodes);
      // Until the step's frame arrives, the output still belongs to the previous step.
      else if (!step || !session.isBusy || session.isModified) {
        element.replaceChildren(...output?.cloneNode(true).childNodes ?? ["–"]);
      }
    }
  };
  const observer = new MutationObserver(() => render());
  const options = { subtree: true, childList: true, characterData: true };
  observer.observe(root.querySelector(".readouts")!, options);
  signal.addEventListener("abort", () => observer.disconnect());
  session.subscribe((change) => change === "status" ? render() : undefined, signal);
  root.addEventListener("stepchange", () => render());
  addEventListener("beforeprint", () => render(true), { signal });
  addEventListener("afterprint", () => render(), { signal });
  render();
}
