// The audience window's side of the link to the presenter window, which is in entries/presenter.ts.
// The presenter window polls, so the link also survives a page load from disk.
import type { Deck } from "./deck.ts";
import type { Command } from "./keys.ts";
import { createSlideUrl } from "./url.ts";

export interface PresenterRequest {
  type: "presenter";
  command?: Command;
}

export interface SlidePosition {
  type: "position";
  url: string;
  index: number;
}

export class PresenterLink {
  private presenter?: Window;

  constructor(private deck: Deck, runCommand: (command: Command) => void, signal: AbortSignal) {
    addEventListener("message", (event: MessageEvent<PresenterRequest>) => {
      const source = event.source as Window | null;
      if (event.data?.type !== "presenter" || event.origin !== origin) return;
      if (source?.opener !== window) return;
      this.presenter = source;
      if (event.data.command) runCommand(event.data.command);
      else this.sendPosition();
    }, { signal });
  }

  openWindow(): void {
    if (this.presenter && !this.presenter.closed) return this.presenter.focus();
    const url = createSlideUrl(location.href, this.deck.index);
    url.searchParams.set("presenter", String(Date.now()));
    open(url, "lecturepages-presenter", "popup,width=1200,height=750");
  }

  sendPosition(): void {
    const url = createSlideUrl(location.href, this.deck.index).href;
    const position: SlidePosition = { type: "position", url, index: this.deck.index };
    this.presenter?.postMessage(position, "*"); // A page on disk has no origin to name.
  }
}
