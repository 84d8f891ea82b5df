// Mounts each page, and routes each click on a link.
import { type Feature, queryElement } from "./dom.ts";
import { onEntryChange, registerPage, trackHistory } from "./navigation/history.ts";
import { showConnectionNotice } from "./navigation/notice.ts";
import { prefetchNextPage, Router } from "./navigation/router.ts";
import { alignFirstTab, scrollToFragment, updateViewport } from "./navigation/viewport.ts";
import { canFetch, rootUrl } from "./site.ts";

/** Calls `mountFeatures` for this page and for each page navigated to. */
export function startNavigation(mountFeatures: Feature): void {
  const canSwap = canFetch && document.documentElement.dataset.view !== "embed";
  // After a reload or a traversal, the browser restores the scroll position.
  const isNewEntry = !history.state;
  let controller: AbortController;
  const mountPage = () => {
    controller = new AbortController();
    registerPage();
    mountFeatures(queryElement(document, "#page"), controller.signal);
    if (canSwap) prefetchNextPage(controller.signal);
  };
  const mount = (isTraversal: boolean) => {
    mountPage();
    updateViewport(isTraversal, true);
  };
  trackHistory();
  const router = canSwap ? new Router({ mount, unmount: () => controller.abort() }) : undefined;
  mountPage();
  // The browser scrolls to a plain anchor natively.
  if (isNewEntry && location.hash.includes("=")) scrollToFragment();
  alignFirstTab();
  onEntryChange((isTraversal) => updateViewport(isTraversal, false));
  document.addEventListener("click", (event) => routeClick(event, router));
}

function routeClick(event: MouseEvent, router?: Router): void {
  const link = (event.target as Element).closest?.("a[href]:not([download], [data-no-swup])");
  const hasModifier = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || hasModifier) return;
  if (event.button || !["", "_self"].includes(link.target)) return;
  const url = new URL(link.href);
  const isSamePage = url.origin === location.origin && url.pathname === location.pathname;
  if (isSamePage && ["", location.search].includes(url.search)) {
    // Without an identical URL up to the fragment, the browser would reload the page.
    const fragment = url.hash || "#top";
    if (fragment === location.hash) updateViewport(false, false);
    if (url.hash && url.search === location.search) return;
    event.preventDefault();
    location.hash = fragment;
  } else if (router && url.href.startsWith(rootUrl.href)) {
    event.preventDefault();
    router.followLink(url);
  } else if (url.protocol.startsWith("http") && !navigator.onLine) {
    event.preventDefault();
    // `onLine` can be wrong, so the retry does not consult it.
    showConnectionNotice(() => location.assign(url));
  }
}
