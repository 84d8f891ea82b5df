// Offers to import work in this browser that may be this student's: saved before a login, during a
// failed SCORM launch, or under another URL or id of the course. Nothing is shown without consent.
import { createElement, type Feature, queryElement, queryElements } from "../core/dom.ts";
import { readAllStorage, removeStorage } from "../core/storage.ts";
import { type Entry, isEmpty, parseStoredEntry } from "./entry.ts";
import { getPrefix, isAnonymous, type Namespace, parseEntryKey } from "./namespaces.ts";
import { progress, progressRestored } from "./progress.ts";
import { formatAnswerCount, formatTime } from "./versions.ts";
import { translate } from "../core/translation.ts";

interface Offer {
  source: Namespace;
  entries: Map<string, Entry>;
  lastSavedAt: number;
}

/** The setting that holds the latest `lastSavedAt` that the learner has declined. */
const DECLINED_AT_SETTING = "declined-at";
const MAX_BANNER_OFFERS = 3;

/** The keys of the tasks that `page` shows or counts. */
export const listTaskKeys = (page: HTMLElement) =>
  new Set(
    queryElements(page, "[data-task], [data-tasks], [data-cell]")
      .flatMap(({ dataset }) =>
        (dataset.task ?? dataset.cell ?? dataset.tasks!).trim().split(/\s+/)
      ),
  );

export const mountWorkRecovery: Feature = (page, signal) => {
  const taskKeys = listTaskKeys(page);
  if (!taskKeys.size) return;
  const banner = createElement("section", {
    className: "restorable-work banner",
    ariaLabel: translate("Saved work"),
  });
  const render = async () => {
    const offers = await findOffers(taskKeys);
    const renderOffers = (list: Offer[]) => list.map((offer) => renderOffer(offer, handleDecision));
    page.querySelector(".saved-work .restorable-work")?.replaceChildren(...renderOffers(offers));
    const declinedAt = Number(progress.readSetting(DECLINED_AT_SETTING) ?? -1);
    const newOffers = offers.filter((offer) =>
      offer.lastSavedAt > declinedAt && (isSameCourse(offer.source) || !progress.getAll().size)
    );
    if (!newOffers.length) return banner.remove();
    const onclick = () => {
      progress.writeSetting(DECLINED_AT_SETTING, String(newOffers[0].lastSavedAt));
      handleDecision();
    };
    banner.replaceChildren(
      createElement(
        "p",
        {},
        createElement("strong", {}, translate("This browser has saved work. Is it yours?")),
      ),
      ...renderOffers(newOffers.slice(0, MAX_BANNER_OFFERS)),
      createElement("button", { type: "button", onclick }, translate("No, leave it")),
    );
    queryElement(page, "main").prepend(banner);
  };
  const handleDecision = () => {
    queryElement(page, "main").focus({ preventScroll: true });
    render();
  };
  let learner: string | undefined;
  progressRestored.then(() =>
    progress.watch(signal, () => {
      if (learner !== progress.learner) render();
      learner = progress.learner;
    })
  );
};

const isSameCourse = ([course]: Namespace) =>
  course === progress.course || course === progress.legacyCourse;

/** Latest first. A named learner's work is never offered to anyone else. */
async function findOffers(taskKeys: Set<string>): Promise<Offer[]> {
  const groups = new Map<string, [Namespace, Map<string, Entry>]>();
  for (const [key, text] of await readAllStorage()) {
    const location = parseEntryKey(key), entry = location && parseStoredEntry(text);
    if (!entry || (!entry.done && isEmpty(entry))) continue;
    const { namespace, task } = location, prefix = getPrefix(namespace);
    if (!isAnonymous(namespace[1]) && namespace[1] !== progress.learner) continue;
    if (!groups.has(prefix)) groups.set(prefix, [namespace, new Map()]);
    groups.get(prefix)![1].set(task, entry);
  }
  groups.delete(getPrefix(progress.namespace));
  return [...groups.values()].flatMap(([source, allEntries]) => {
    const entries = progress.filterImported(source, allEntries);
    const isRelevant = [...entries.keys()].some((key) => isSameCourse(source) || taskKeys.has(key));
    const lastSavedAt = Math.max(0, ...[...entries.values()].map(({ at }) => at ?? 0));
    return isRelevant ? [{ source, entries, lastSavedAt }] : [];
  }).sort((a, b) => b.lastSavedAt - a.lastSavedAt);
}

function renderOffer({ source, entries, lastSavedAt }: Offer, onAccept: () => void): HTMLElement {
  const onclick = () => {
    const isStored = progress.importEntries(source, entries);
    // Another course may still use any other namespace.
    if (isStored && source[0] === progress.course) removeStorage(getPrefix(source));
    onAccept();
  };
  const description = [
    formatAnswerCount(entries.size),
    isSameCourse(source) ? "" : translate(" from another copy of this course"),
    lastSavedAt ? translate(", last changed {time}", { time: formatTime(lastSavedAt) }) : "",
  ].join("");
  const button = createElement("button", { type: "button", onclick }, translate("Restore my work"));
  return createElement(
    "p",
    { className: "restore-prompt" },
    createElement("span", {}, description),
    button,
  );
}
