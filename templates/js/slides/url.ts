// The current slide in the URL, as `?view=slides&slide=3`. The fragment holds the demos' state.
import { replaceUrl } from "../core/dom.ts";

export const isSlideViewRequested = () =>
  new URLSearchParams(location.search).get("view") === "slides";

/** Whether this is the presenter window. The parameter's value is its timer's start time. */
export const isPresenterRequested = () => new URLSearchParams(location.search).has("presenter");

/** The zero-based slide index in the URL, if it has one. */
export function readSlideIndex(): number | undefined {
  const parameter = new URLSearchParams(location.search).get("slide") ?? "";
  if (parameter === "last") return Infinity;
  return /^\d+$/.test(parameter) ? Number(parameter) - 1 : undefined;
}

/** Without `slideIndex`, returns the URL of the reading view. */
export function createSlideUrl(pageUrl: string, slideIndex?: number | "last"): URL {
  const url = new URL(pageUrl), query = url.searchParams;
  query.delete("view");
  query.delete("slide");
  query.delete("presenter");
  if (slideIndex === undefined) return url;
  query.set("view", "slides");
  query.set("slide", String(slideIndex === "last" ? slideIndex : slideIndex + 1));
  return url;
}

export function writeSlideIndex(slideIndex?: number): void {
  const url = createSlideUrl(location.href, slideIndex);
  if (url.href !== location.href) replaceUrl(url);
}
