// In the page script: loads the script for steps, docks and roles on the pages that have them.
import type { Feature } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import { demos } from "../demo/demo.ts";
import type { MountSteps } from "../entries/steps.ts";

export const needsSteps = (page: ParentNode) =>
  page.querySelector("[data-story], [data-set-in], [data-readout-of]") !== null;

export const mountSteps: Feature = async (page, signal) => {
  if (!needsSteps(page)) return;
  const mount = await loadScript<MountSteps>(site.scripts.steps).catch(() => undefined);
  if (signal.aborted) return;
  if (mount) mount(page, demos, signal);
  else page.classList.add("steps-failed"); // Each step shows its picture instead.
};
