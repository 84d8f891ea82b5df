// Registers this build's tasks with `progress`. A page embeds its own fingerprints. The catalog of
// the whole course is loaded only if a saved entry has not been reconciled with it.
import { createElement, type Feature, queryElements } from "../core/dom.ts";
import { isSingleFile, loadScript, site } from "../core/site.ts";
import { checkBlanks } from "./blanks.ts";
import { parseFingerprint, parseJson, type Work } from "./entry.ts";
import { progress, progressRestored } from "./progress.ts";
import { reconcileEntries } from "./reconcile.ts";

type Catalog = Record<string, { fingerprint: unknown; expected: string }>;

export const registerTasks: Feature = (page, signal) => {
  if (!page.querySelector("[data-task], [data-tasks], [data-page-tasks]")) return;
  for (const form of queryElements(page, "[data-fingerprint]")) {
    const fingerprint = { ...parseJson(form.dataset.fingerprint!)!, page: page.dataset.path };
    const expected = form.querySelector("[data-part=expected]")?.innerHTML ?? "";
    registerTask(form.dataset.task!, fingerprint, expected);
  }
  const pendingKeys = new Set<string>();
  let isReconciling = false;
  const reconcileKeys = async (keys: Iterable<string>) => {
    const isScheduled = pendingKeys.size > 0;
    for (const key of keys) if (progress.get(key).catalog !== site.tasks) pendingKeys.add(key);
    if (isScheduled || !pendingKeys.size) return;
    // After a failed download the entries stay as they are, until the next write or page.
    const catalog =
      await (isSingleFile ? {} : loadScript<Catalog>(site.tasks).catch(() => undefined));
    const batch = [...pendingKeys];
    pendingKeys.clear();
    if (!catalog) return;
    for (const [key, { fingerprint, expected }] of Object.entries<Catalog[string]>(catalog)) {
      if (!progress.tasks.has(key)) registerTask(key, fingerprint, expected);
    }
    isReconciling = true;
    const name = isSingleFile ? `${site.tasks} ${page.dataset.path}` : site.tasks;
    reconcileEntries(progress, batch, name, isSingleFile ? page.dataset.path : undefined);
    isReconciling = false;
  };
  // Never for another tab's writes: that tab may have a later build.
  progress.addEventListener("write", (event) => {
    if (!isReconciling) reconcileKeys([(event as CustomEvent<string>).detail]);
  }, { signal });
  progressRestored.then(() => reconcileKeys(progress.getAll().keys()));
};

function registerTask(key: string, description: unknown, expected: string): void {
  const fingerprint = parseFingerprint(description)!, fields = Object.entries(fingerprint.fields);
  const isCorrect = (work: Work) =>
    fingerprint.kind === "choice"
      ? fields.every(([name, [, answerHash]]) => name in work === !!answerHash)
      : fingerprint.kind === "numbers" &&
        isNumericWorkCorrect(Object.keys(fingerprint.fields), work, expected);
  progress.tasks.set(key, { fingerprint, isCorrect });
}

/** Marks `work` in a detached form, as the question may be on another page. */
function isNumericWorkCorrect(names: string[], work: Work, expected: string): boolean {
  const form = createElement("form", { innerHTML: expected });
  for (const name of names) {
    const input = createElement("input", { name, value: work[name] ?? "" });
    form.append(createElement("span", { className: "blank" }, input));
  }
  return checkBlanks(form).mark === "right";
}
