// Identifies history entries, including those that the browser pushes for a fragment.
import { queryElements } from "../dom.ts";

export interface ScrollPosition {
  top: number;
  /** Index in `getContentLinks()` of the link that was clicked last, or -1. */
  linkIndex: number;
}

interface HistoryEntry {
  entryId: string;
  /** Shared by entries that differ only by an anchor, so Back between them keeps demo state. */
  stateId: string;
  position?: ScrollPosition;
}

/** `isTraversal` is true for Back and Forward, and false for a followed or pasted link. */
type EntryListener = (isTraversal: boolean) => void;

const listeners = new Set<EntryListener>();
const positions = new Map<string, ScrollPosition>();
let renderedPath = location.pathname;
let entry: HistoryEntry;

const createId = () => Math.random().toString(36).slice(2);

export const getStateId = () => entry.stateId;
export const getContentLinks = () => queryElements(document, "main a[href]");
export const getSavedPosition = () => positions.get(entry.entryId) ?? entry.position;

/** False between a traversal to another page and that page's arrival. */
export const isUrlRendered = () => location.pathname === renderedPath;

/** Calls `listener` when the current entry changes within the rendered page. */
export function onEntryChange(listener: EntryListener, signal?: AbortSignal): void {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
}

/** Binds the current entry to the rendered page. An entry without an id gets `initialState`. */
export function registerPage(initialState = { stateId: createId() }): void {
  renderedPath = location.pathname;
  if (history.state?.entryId) {
    entry = history.state;
    return;
  }
  // Not read back from `history.state`: WebKit leaves that null in a lazy-loaded iframe.
  entry = { ...history.state, ...initialState, entryId: createId() };
  history.replaceState(entry, "");
}

/** Copies the scroll position into the entry, where it survives a reload. */
export function persistPosition(): void {
  if (isUrlRendered()) history.replaceState({ ...history.state, position: getSavedPosition() }, "");
}

export function trackHistory(): void {
  addEventListener("popstate", handlePopState);
  addEventListener("scroll", () => recordPosition(getSavedPosition()?.linkIndex ?? -1));
  addEventListener("click", ({ target }) => {
    recordPosition(getContentLinks().findIndex((link) => link.contains(target as Node)));
  }, { capture: true });
}

function recordPosition(linkIndex: number): void {
  if (isUrlRendered()) positions.set(entry.entryId, { top: scrollY, linkIndex });
}

function handlePopState(): void {
  if (!isUrlRendered()) {
    // The browser applies the other page's scroll position to this page. Undo that before paint.
    const top = getSavedPosition()?.top ?? 0;
    requestAnimationFrame(() => isUrlRendered() || scrollTo({ top }));
    return;
  }
  const entryId = history.state?.entryId;
  const isTraversal = !!entryId && entryId !== entry.entryId;
  const stateId = location.hash.includes("=") ? createId() : entry.stateId;
  // swup reads `url` when it returns to this entry.
  const initialState = { ...entry, stateId, position: undefined, url: location.href };
  registerPage(initialState);
  for (const listener of [...listeners]) listeners.has(listener) && listener(isTraversal);
}
