// The presenter window: the page itself, scaled down and one slide ahead, beside notes and a timer.
// Only an instructor's build has this script.
import { createElement, queryElement, queryElements, replaceUrl, setText } from "../core/dom.ts";
import type { Deck } from "../slides/deck.ts";
import { type Command, getKeyCommand } from "../slides/keys.ts";
import type { PresenterRequest, SlidePosition } from "../slides/presenter-link.ts";
import { readSlideIndex } from "../slides/url.ts";
import { translate } from "../core/translation.ts";

const POLL_INTERVAL_MS = 250;
const NOTE_SELECTOR = ".instructor.notes:not(.instructor.notes *)";
const FORWARDED_COMMANDS = ["next", "previous", "first", "last", "answer", "demo"];

function mountPresenter(page: HTMLElement, deck: Deck): void {
  const panel = queryElement<HTMLTemplateElement>(page, "template.presenter").content.children[0];
  const notes = queryElements(page, `main ${NOTE_SELECTOR}`)
    .map((note) => ({ note, index: findNoteSlide(note, deck) }));
  let currentIndex = -1;

  function renderSlide(index: number): void {
    if (index === currentIndex) return;
    currentIndex = index;
    const copies = notes.filter((entry) => entry.index === index).map(({ note }) => copyNote(note));
    const placeholder = createElement("p", {}, translate("This slide has no notes."));
    queryElement(panel, ".presenter-notes").replaceChildren(
      ...copies.length ? copies : [placeholder],
    );
    const count = deck.slides.length, isLast = index + 1 >= count;
    setText(queryElement(panel, ".slide-number"), `${index + 1} / ${count}`);
    const caption = isLast ? translate("This is the page's last slide.") : translate("Next slide");
    setText(queryElement(panel, ".presenter-next"), caption);
    page.style.visibility = isLast ? "hidden" : "";
    deck.showSlide(index + 1);
  }

  function renderTimer(): void {
    const start = Number(new URLSearchParams(location.search).get("presenter")) || Date.now();
    const seconds = Math.max(0, Math.floor((Date.now() - start) / 1000));
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    setText(queryElement(panel, "[role=timer]"), text);
  }

  document.documentElement.dataset.presenter = "";
  page.inert = true;
  page.before(panel);
  for (const button of queryElements(panel, "[data-command]")) {
    button.onclick = () => sendRequest(button.dataset.command as Command);
  }
  queryElement(panel, ".reset-timer").onclick = () => {
    replaceUrl(createPresenterUrl(location.href, String(Date.now())));
    renderTimer();
  };
  addEventListener("keydown", (event) => {
    const command = getKeyCommand(event);
    if (!command || !FORWARDED_COMMANDS.includes(command)) return;
    event.preventDefault();
    sendRequest(command);
  });
  addEventListener("resize", () => deck.updateLayout());
  const timer = setInterval(() => {
    renderTimer();
    sendRequest();
  }, POLL_INTERVAL_MS);
  addEventListener("message", ({ data, source, origin: sender }: MessageEvent<SlidePosition>) => {
    if (source !== globalThis.opener || sender !== origin || data?.type !== "position") return;
    if (new URL(data.url).pathname === location.pathname) return renderSlide(data.index);
    clearInterval(timer); // Each further reply would restart the navigation.
    const start = new URLSearchParams(location.search).get("presenter")!;
    location.replace(createPresenterUrl(data.url, start));
  });
  renderSlide(Math.min(readSlideIndex() ?? 0, deck.slides.length - 1));
  renderTimer();
}

function sendRequest(command?: Command): void {
  const request: PresenterRequest = { type: "presenter", command };
  globalThis.opener?.postMessage(request, "*");
}

function createPresenterUrl(slideUrl: string, startTime: string): URL {
  const url = new URL(slideUrl);
  url.searchParams.set("presenter", startTime);
  return url;
}

/** A note belongs to the block before it, or else to the slide that a heading or `+++` starts. */
function findNoteSlide(note: HTMLElement, deck: Deck): number {
  if (deck.findSlideIndex(note) >= 0) return deck.findSlideIndex(note);
  const siblings = queryElements(note.closest("main")!, ":scope > *");
  const position = siblings.findIndex((sibling) => sibling.contains(note));
  for (const block of siblings.slice(0, position).reverse()) {
    const index = deck.slides.findLastIndex(({ blocks }) => blocks.includes(block));
    if (index >= 0) return index;
    if (block.matches("h1")) return deck.findSlideIndex(block);
    if (block.matches("h2, hr.slide-break")) break;
  }
  const following = new Set(siblings.slice(position));
  const index = deck.slides.findIndex(({ blocks }) => blocks.some((block) => following.has(block)));
  return index >= 0 ? index : deck.slides.length - 1;
}

function copyNote(note: HTMLElement): HTMLElement {
  const copy = createElement("div", {}, ...note.cloneNode(true).childNodes);
  copy.querySelector(":scope > .title")?.remove();
  for (const link of queryElements<HTMLAnchorElement>(copy, "a")) link.target = "_blank";
  return copy;
}

export type MountPresenter = typeof mountPresenter;
Object.assign(document.currentScript!, { payload: mountPresenter });
