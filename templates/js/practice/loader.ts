// In the page script: loads the practice script for the first page that needs it.
import type { Feature } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import { listKeys, restoreStorage } from "../core/storage.ts";
import { findMoodleUser, isRestorable, writeLastLearner } from "./namespaces.ts";

const { dataset } = document.documentElement;
let mountFeatures: Feature | undefined;

export const needsPractice = (page: ParentNode) =>
  page.querySelector("[data-task], [data-tasks], [data-cell]") !== null;

export const mountPractice: Feature = (page, signal) => {
  // Synchronously, so that saved feedback is rendered before the scroll position is restored.
  if (mountFeatures) mountFeatures(page, signal);
  // Every page of a SCORM package reports its location to the launch page.
  else if (needsPractice(page) || "scorm" in dataset) loadAndMount(page, signal);
  else initializeStorage().then(() => loadForMenu(page, signal));
};

async function loadAndMount(page: HTMLElement, signal: AbortSignal): Promise<void> {
  dataset.script = "loading";
  signal.addEventListener("abort", () => dataset.script = "running");
  mountFeatures ??= await loadScript<Feature>(site.scripts.practice).catch(() => undefined);
  if (signal.aborted) return;
  dataset.script = mountFeatures ? "running" : "failed";
  mountFeatures?.(page, signal);
}

/** The course menu shows progress, but without saved work its markup is already right. */
async function loadForMenu(page: HTMLElement, signal: AbortSignal): Promise<void> {
  if (!page.querySelector("[data-page-tasks]") || !listKeys("progress:").length) return;
  mountFeatures ??= await loadScript<Feature>(site.scripts.practice).catch(() => undefined);
  if (!signal.aborted) mountFeatures?.(page, signal);
}

/** The part of `Progress`'s start-up that other pages and the theme depend on. */
function initializeStorage(): Promise<void> {
  // A page with tasks that is opened from here in a new tab cannot see the Moodle page.
  const moodleUser = findMoodleUser();
  if (moodleUser) writeLastLearner(moodleUser);
  return restoreStorage(isRestorable);
}
