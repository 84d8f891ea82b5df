// The contents page's panel: exports and imports all work, and lists orphaned entries.
import {
  createElement,
  type Feature,
  getErrorMessage,
  queryElement,
  queryElements,
  setText,
} from "../core/dom.ts";
import { site } from "../core/site.ts";
import { type Entry, getAnswerFields, isEmpty } from "./entry.ts";
import { progress, progressRestored } from "./progress.ts";
import { listTaskKeys } from "./recovery.ts";
import { NOT_SAVING_MESSAGE } from "./store.ts";
import { formatAnswerCount, renderVersion } from "./versions.ts";
import { readWorkFile, serializeWork } from "./work-file.ts";
import { translate } from "../core/translation.ts";

export const mountSavedWorkPanel: Feature = (page, signal) => {
  for (const panel of queryElements(page, ".saved-work")) {
    const input = queryElement<HTMLInputElement>(panel, "input");
    const status = queryElement(panel, "[role=status]");
    const taskKeys = listTaskKeys(page);
    queryElement(panel, "[name=download]").onclick = downloadWork;
    queryElement(panel, "[name=load]").onclick = () => input.click();
    input.onchange = async () => {
      const [file] = input.files!;
      if (file) setText(status, await loadWork(file, taskKeys).catch(getErrorMessage));
      input.value = ""; // Lets the same file fire a change event again.
    };
    progress.watch(signal, () => {
      const orphans = [...progress.getAll()]
        .filter(([, entry]) => entry.fingerprint?.kind !== "cell") // See cell-edits.ts.
        .flatMap(([key, entry]) =>
          taskKeys.has(key) || progress.tasks.has(key) || isEmpty(entry) ? [] : [entry]
        );
      const countText = orphans.length === 1
        ? translate(" (1 answer matches no question now)")
        : translate(" ({count} answers match no question now)", { count: orphans.length });
      setText(
        queryElement(panel, "summary span"),
        orphans.length ? countText : "",
      );
      queryElement(panel, ".unmatched-work").replaceChildren(...orphans.map(renderOrphan));
    });
  }
};

export async function downloadWork(): Promise<void> {
  await progressRestored;
  const text = serializeWork({ title: site.title, entries: progress.getAll() });
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  createElement("a", { href, download: `${site.title} - my work.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Returns the message to show. */
async function loadWork(file: File, taskKeys: Set<string>): Promise<string> {
  const { title, entries } = await readWorkFile(file), keys = [...entries.keys()];
  if (title !== site.title && !keys.some((key) => taskKeys.has(key))) {
    return translate("This file is from another course, “{title}”. Nothing was loaded.", {
      title: title.slice(0, 100),
    });
  }
  const changedCount = progress.merge(entries);
  if (keys.some((key) => progress.isUnsaved(key))) return NOT_SAVING_MESSAGE;
  if (!changedCount) return translate("This browser already has everything in this file.");
  return translate(
    "Loaded {answers}. Where this browser had a different answer, the question keeps both.",
    { answers: formatAnswerCount(changedCount) },
  );
}

function renderOrphan(entry: Entry): HTMLElement {
  const { fingerprint, history = [] } = entry;
  const versions = [entry, ...history].filter(({ work }) => getAnswerFields(work).length);
  return createElement(
    "div",
    { className: "orphan" },
    createElement("p", {}, fingerprint?.text || translate("An earlier question")),
    ...versions.map((version) => renderVersion(version, fingerprint)),
  );
}
