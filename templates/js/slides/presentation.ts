// The slide view: entering and exiting it, keyboard commands and the toolbar.
import { type Feature, queryElement, queryElements, setText } from "../core/dom.ts";
import { findFragmentTarget } from "../core/navigation/fragment.ts";
import { onEntryChange } from "../core/navigation/history.ts";
import { loadScript, site } from "../core/site.ts";
import type { MountPresenter } from "../entries/presenter.ts";
import { Deck } from "./deck.ts";
import { type Command, getKeyCommand, isTextInput } from "./keys.ts";
import { PresenterLink } from "./presenter-link.ts";
import { showQrCode } from "./qr.ts";
import {
  createSlideUrl,
  isPresenterRequested,
  isSlideViewRequested,
  readSlideIndex,
  writeSlideIndex,
} from "./url.ts";
import { translate } from "../core/translation.ts";

const html = document.documentElement;

export const mountPresentation: Feature = (page, signal) => {
  if (site.scripts.presenter && isPresenterRequested()) {
    loadScript<MountPresenter>(site.scripts.presenter).then((mount) =>
      mount(page, new Deck(queryElement(page, "main")))
    );
    return;
  }
  queryElement(page, ".present").onclick = () => new Presentation(page, signal).start(0);
  if (isSlideViewRequested()) new Presentation(page, signal).start(readSlideIndex());
  else if (html.dataset.view === "slides") delete html.dataset.view;
  onEntryChange(() => {
    const isPresenting = html.dataset.view === "slides";
    if (isSlideViewRequested() && !isPresenting) {
      new Presentation(page, signal).start(readSlideIndex());
    }
  }, signal);
};

class Presentation {
  private main: HTMLElement;
  private toolbar: HTMLElement;
  private deck: Deck;
  private presenterLink?: PresenterLink;
  private controller = new AbortController();
  private commands: Record<Command, () => unknown> = {
    next: () => this.deck.step(1) || this.openAdjacentPage("next"),
    previous: () => this.deck.step(-1) || this.openAdjacentPage("prev"),
    first: () => this.deck.showSlide(0),
    last: () => this.deck.showSlide(Infinity),
    answer: () => this.deck.toggleAnswer(),
    demo: () => this.deck.toggleDemoSlide(),
    qr: () => showQrCode(queryElement(this.page, "dialog.qr"), this.deck.slide),
    full: () => document.fullscreenEnabled && setFullScreen(!document.fullscreenElement),
    help: () => queryElement<HTMLDialogElement>(this.page, "dialog.slide-help").showModal(),
    presenter: () => this.presenterLink?.openWindow(),
    leave: () => this.exit(),
  };

  constructor(private page: HTMLElement, pageSignal: AbortSignal) {
    this.main = queryElement(page, "main");
    this.toolbar = queryElement(page, ".slide-toolbar");
    this.deck = new Deck(this.main);
    pageSignal.addEventListener("abort", () => this.controller.abort());
  }

  /** Without `index`, starts at the slide that contains the URL fragment's target. */
  start(index?: number): void {
    html.dataset.view = "slides";
    this.main.tabIndex = 0; // A long slide scrolls.
    this.deck.showSlide(index ?? this.deck.findSlideIndex(findFragmentTarget() ?? null));
    this.getButton("full").hidden = !document.fullscreenEnabled;
    if (site.scripts.presenter) {
      const runCommand = (command: Command) => this.runCommand(command);
      this.presenterLink = new PresenterLink(this.deck, runCommand, this.controller.signal);
    }
    this.addListeners();
    this.renderPosition();
  }

  private addListeners(): void {
    const { signal } = this.controller;
    for (const button of queryElements(this.page, "[data-command]")) {
      button.onclick = () => {
        button.closest("dialog")?.close();
        this.runCommand(button.dataset.command as Command);
      };
    }
    // In the capture phase, so that a slider or an editor never receives a presentation remote's
    // keys.
    addEventListener("keydown", (event) => this.handleKeyDown(event), { signal, capture: true });
    onEntryChange(
      (isTraversal) => isTraversal ? this.handleTraversal() : this.showFragmentTarget(),
      signal,
    );
    this.main.addEventListener("click", ({ target }) => {
      // A link to the current fragment fires no history event.
      const link = (target as Element).closest("a");
      if (link?.hash && link.href === location.href) this.showFragmentTarget();
    }, { signal });
    this.main.addEventListener("scroll", () => this.renderToolbar(), { signal });

    const updateLayout = () => {
      if (signal.aborted) return;
      this.deck.updateLayout();
      this.renderToolbar();
    };
    addEventListener("resize", updateLayout, { signal });
    document.fonts.addEventListener("loadingdone", updateLayout, { signal });
    this.main.addEventListener("load", updateLayout, { signal, capture: true });
    // The layout changes when a chart is toggled or feedback is shown.
    const observer = new MutationObserver(updateLayout);
    const attributeFilter = ["hidden", "open", "data-state", "data-mark"];
    observer.observe(this.main, { subtree: true, attributeFilter });
    signal.addEventListener("abort", () => observer.disconnect());
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const dialog = this.page.querySelector<HTMLDialogElement>("dialog[open]");
    if (!dialog && event.key === "Escape" && isTextInput(event.target as HTMLElement)) {
      return this.main.focus({ preventScroll: true });
    }
    const command = getKeyCommand(event);
    if (!command || dialog && !dialog.matches(".qr, .slide-help")) return;
    event.preventDefault();
    event.stopPropagation();
    if (dialog) dialog.close();
    else this.runCommand(command);
  }

  private runCommand(command: Command): void {
    this.commands[command]();
    if (!this.controller.signal.aborted) this.renderPosition();
  }

  /** After Back or Forward within the page. */
  private handleTraversal(): void {
    if (!isSlideViewRequested()) return this.exit();
    this.deck.showSlide(readSlideIndex() ?? 0);
    this.renderToolbar();
  }

  private showFragmentTarget(): void {
    const target = findFragmentTarget(), index = this.deck.findSlideIndex(target ?? null);
    if (index < 0) return;
    this.deck.showSlide(index);
    target!.scrollIntoView({ block: "nearest" });
    this.renderPosition();
  }

  private findAdjacentPageLink(rel: "next" | "prev"): HTMLAnchorElement | null {
    return this.page.querySelector(`.pagination a[rel=${rel}][href]`);
  }

  /** Clicks the footer's link, so that the router handles it and the worker keeps running. */
  private openAdjacentPage(rel: "next" | "prev"): void {
    const link = this.findAdjacentPageLink(rel);
    if (!link) return;
    const originalHref = link.href;
    link.href = createSlideUrl(originalHref, rel === "next" ? 0 : "last").href;
    link.click();
    link.href = originalHref;
  }

  private exit(): void {
    this.controller.abort();
    delete html.dataset.view;
    this.main.tabIndex = -1;
    setFullScreen(false);
    const { heading, blocks, step } = this.deck.slide;
    const isSectionStart = heading && this.deck.findSlideIndex(heading) === this.deck.index;
    if (this.deck.index) (isSectionStart ? heading : step ?? blocks[0]).scrollIntoView();
    this.main.focus({ preventScroll: true });
    writeSlideIndex();
  }

  private renderPosition(): void {
    this.renderToolbar();
    writeSlideIndex(this.deck.index);
    this.presenterLink?.sendPosition();
  }

  private renderToolbar(): void {
    const { index, slides, collapsibles, overflowHint, demoIndex, returnIndex } = this.deck;
    const nextPage = index === slides.length - 1 &&
      this.findAdjacentPageLink("next")?.lastChild?.textContent;
    setText(queryElement(this.toolbar, ".slide-number"), `${index + 1} / ${slides.length}`);
    setText(
      queryElement(this.toolbar, ".slide-hint"),
      overflowHint || (nextPage ? translate("Next: {title}", { title: nextPage }) : ""),
    );
    const answerButton = this.getButton("answer");
    answerButton.hidden = !collapsibles.length;
    setText(
      answerButton,
      collapsibles.some(({ open }) => !open) ? translate("Reveal") : translate("Hide"),
    );
    const demoButton = this.getButton("demo"), isOnDemoSlide = returnIndex !== undefined;
    demoButton.hidden = !isOnDemoSlide && demoIndex < 0;
    setText(demoButton, isOnDemoSlide ? translate("Back") : translate("Demo"));
  }

  private getButton(command: Command): HTMLElement {
    return queryElement(this.toolbar, `[data-command=${command}]`);
  }
}

function setFullScreen(isFullScreen: boolean): void {
  if (isFullScreen) html.requestFullscreen();
  else if (document.fullscreenElement) document.exitFullscreen();
}
