// Text that drives a demo, loaded only by the pages that have some.
import { queryElement, queryElements } from "../core/dom.ts";
import type { Demo } from "../demo/demo.ts";
import { Docking } from "../steps/docking.ts";
import { bindLiveReadouts, bindSetLinks } from "../steps/roles.ts";
import { Story } from "../steps/story.ts";
import { isPresenting, onViewportChange } from "../steps/viewport.ts";

function mountSteps(page: HTMLElement, demos: Map<string, Demo>, signal: AbortSignal): void {
  const main = queryElement(page, "main");
  for (const [key, demo] of demos) {
    const roots = queryElements(page, `[data-story="${CSS.escape(key)}"]`);
    const home = roots.find((root) => !root.matches(".dock"));
    const story = home && new Story(home, demo, signal);
    const docks = roots.filter((root) => root !== home);
    const docking = docks.length ? new Docking(demo.root, docks, signal) : undefined;
    const update = () => {
      docking?.update();
      story?.update();
    };
    onViewportChange(() => isPresenting() || update(), signal);
    main.addEventListener("slideleave", () => docking?.returnHome(), { signal });
    main.addEventListener("slideenter", update, { signal });
    update();
    bindSetLinks(page, key, demo, story);
    bindLiveReadouts(page, key, demo, signal);
  }
}

export type MountSteps = typeof mountSteps;
Object.assign(document.currentScript!, { payload: mountSteps });
