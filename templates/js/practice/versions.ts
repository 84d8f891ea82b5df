// Renders saved versions as plain text, and lets the student restore one.
import { createElement, type Feature, queryElement, queryElements } from "../core/dom.ts";
import type { Fingerprint } from "../python/messages.ts";
import { DETACHED_PREFIX, getAnswerFields, type Version } from "./entry.ts";
import { pruneHistory } from "./merging.ts";
import { progress } from "./progress.ts";
import { translate } from "../core/translation.ts";

export const formatTime = (at: number) =>
  new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const formatAnswerCount = (count: number) =>
  count === 1 ? translate("1 answer") : translate("{count} answers", { count });

export function renderVersion({ work, at }: Version, fingerprint?: Fingerprint): HTMLElement {
  const lines = getAnswerFields(work).map(([name, value]) => {
    const label = name.startsWith(DETACHED_PREFIX)
      ? name.slice(1).trim()
      : fingerprint?.fields[name]?.[0];
    if (!label) return value === "on" ? translate("A choice that is no longer listed") : value;
    return value === "on" ? label : `${label}: ${value}`;
  });
  return createElement(
    "div",
    { className: "version" },
    createElement("small", {}, at ? translate("Saved {time}", { time: formatTime(at) }) : ""),
    createElement("pre", { tabIndex: 0 }, lines.join("\n")),
  );
}

export const mountVersionHistory: Feature = (page, signal) => {
  for (const form of queryElements(page, "form[data-task], [data-cell]")) {
    const task = form.dataset.task ?? form.dataset.cell!,
      details = createElement("details", { className: "versions" });
    let renderedHistory = "[]";
    progress.watch(signal, () => {
      const { history = [], fingerprint } = progress.get(task);
      if (renderedHistory === JSON.stringify(history)) return;
      renderedHistory = JSON.stringify(history);
      if (!history.length) return details.remove();
      const summary = createElement(
        "summary",
        {},
        translate("Other versions of your answer ({count})", { count: history.length }),
      );
      const items = history.map((version) => {
        const item = renderVersion(version, fingerprint);
        const onclick = () => {
          restoreVersion(task, version);
          (details.isConnected
            ? queryElement(details, "summary")
            : queryElement(form, ".primary, [name=run]"))
            .focus();
        };
        if (getAnswerFields(version.work).some(([name]) => !name.startsWith(DETACHED_PREFIX))) {
          item.append(
            createElement("button", { type: "button", onclick }, translate("Use this version")),
          );
        }
        return item;
      });
      details.replaceChildren(summary, ...items);
      queryElement(form, ".unsaved").after(details);
    });
  }
};

/** Swaps `version` with the current one. */
function restoreVersion(task: string, version: Version): void {
  const current = progress.get(task);
  const fields = Object.entries(version.work).filter(([name]) => !name.startsWith(DETACHED_PREFIX));
  const work = Object.fromEntries(fields);
  const history = pruneHistory(work, [current, ...current.history ?? []]);
  const cache = work.seed === current.work.seed ? current.cache : undefined;
  progress.save(task, { work, history, cache });
}
