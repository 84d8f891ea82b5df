// Records where the reader is, for the index's "Continue" link and the menu's marks of read pages.
import { type Feature, queryElement, queryElements, setText } from "../core/dom.ts";
import { isSingleFile, rootUrl, site } from "../core/site.ts";
import { readStorage, removeStorage, VOLATILE_PREFIX, writeStorage } from "../core/storage.ts";
import { translate } from "../core/translation.ts";
import { parseJson } from "../practice/entry.ts";
import { findMoodleUser, getCoursePath } from "../practice/namespaces.ts";
import { watchCurrentHeading } from "./menu.ts";

// Volatile, so that it is not restored for the next student after the host has cleared storage.
const PREFIX = `${VOLATILE_PREFIX}reading:${
  JSON.stringify([site.id || getCoursePath(rootUrl), findMoodleUser() ?? ""])
}:`;
const POSITION_KEY = `${PREFIX}position`;
const getReadKey = (path: string) => `${PREFIX}read:${path}`;

export const mountReadingHistory: Feature = (page, signal) => {
  const render = () => {
    renderReadMarks(page);
    renderResumeLink(page);
  };
  render();
  addEventListener("pageshow", render, { signal });
  addEventListener("lecturepages:reset", () => {
    removeStorage(PREFIX);
    render();
  }, { signal });
  const isEmbedded = document.documentElement.dataset.view === "embed";
  if (page.matches(".lecture-page") && !isSingleFile && !isEmbedded) recordReading(page, signal);
};

function recordReading(page: HTMLElement, signal: AbortSignal): void {
  const path = page.dataset.path!;
  watchCurrentHeading(page, signal, (heading) => {
    writeStorage(POSITION_KEY, JSON.stringify([path, heading?.id ?? ""]));
  });
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    writeStorage(getReadKey(path), "true");
    renderReadMarks(page);
  });
  for (const footer of queryElements(page, ".site-footer")) observer.observe(footer);
  signal.addEventListener("abort", () => observer.disconnect());
}

function renderReadMarks(page: HTMLElement): void {
  for (const mark of queryElements(page, "[data-read-path]")) {
    mark.hidden = readStorage(getReadKey(mark.dataset.readPath!)) === null;
  }
}

/** The page's card supplies the URL and title, so a removed or renamed page is never offered. */
function renderResumeLink(page: HTMLElement): void {
  const link = page.querySelector<HTMLAnchorElement>(".resume-link");
  const cards = queryElements<HTMLAnchorElement>(page, ".card[data-page]");
  if (!link || !cards.length) return;
  const position = parseJson(readStorage(POSITION_KEY));
  const [path, anchor] = Array.isArray(position) ? position : [];
  const savedCard = cards.find((card) => card.dataset.page === path), card = savedCard ?? cards[0];
  link.href = card.getAttribute("href")! +
    (savedCard && anchor ? `#${encodeURIComponent(anchor)}` : "");
  setText(
    queryElement(link, "small"),
    savedCard ? translate("Continue where you left off") : translate("Start reading"),
  );
  queryElement(link, "strong").replaceWith(queryElement(card, "strong").cloneNode(true));
}
