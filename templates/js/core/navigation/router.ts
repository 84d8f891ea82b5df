// Client-side navigation: replaces the page content in place, so that the worker keeps running.
import Swup from "swup";
import { onNearViewport, queryElements } from "../dom.ts";
import { probeUrl } from "../network.ts";
import { loadScript } from "../site.ts";
import { persistPosition } from "./history.ts";
import { hideConnectionNotice, showConnectionNotice } from "./notice.ts";
import { loadPage, type Page, prefetchPage } from "./pages.ts";

interface Lifecycle {
  unmount(): void;
  mount(isTraversal: boolean): void;
}

export class Router {
  private swup = new Swup({
    containers: ["#page"],
    animationSelector: false,
    cache: false,
    // Clicks come through `followLink`, which changes the history only once the page has arrived.
    ignoreVisit: (_, { el } = {}) => !!el,
    // By default swup ignores entries that it did not push, such as those of in-page links.
    skipPopStateHandling: () => false,
    resolveUrl: (url) => url.split("?")[0],
  });
  /** Incremented by each navigation, so that a superseded one is dropped. */
  private navigationId = 0;

  constructor(lifecycle: Lifecycle) {
    // A relative URL would be resolved again against each later page.
    for (const icon of queryElements<HTMLLinkElement>(document, "link[rel=icon]")) {
      icon.setAttribute("href", icon.href);
    }
    const { hooks } = this.swup;
    addEventListener("popstate", () => {
      this.navigationId++;
      hideConnectionNotice();
    });
    hooks.replace("page:load", ({ meta }) => {
      return meta.page ? Promise.resolve(meta.page as Page) : this.loadTraversedPage();
    });
    hooks.before("content:replace", () => lifecycle.unmount());
    hooks.replace("content:scroll", () => true);
    hooks.on("page:view", (visit) => lifecycle.mount(visit.history.popstate));
  }

  /** Opens a URL of this site, unless it is unreachable. */
  async followLink(url: URL): Promise<void> {
    const navigationId = ++this.navigationId;
    try {
      // Another view of the same page, such as ?view=embed, needs a full load.
      const isOtherPage = url.pathname.endsWith(".html") && url.pathname !== location.pathname;
      const page = isOtherPage ? await loadPage(url) : undefined;
      if (!isOtherPage && !await probeUrl(url.href)) throw new Error(`${url} is unreachable.`);
      if (navigationId !== this.navigationId) return;
      persistPosition();
      if (page) this.swup.navigate(url.href, { meta: { page } });
      else location.assign(url);
    } catch {
      if (navigationId === this.navigationId) showConnectionNotice(() => this.followLink(url));
    }
  }

  /** The URL has changed already, so this stays pending until the page has arrived. */
  private async loadTraversedPage(): Promise<Page> {
    const url = new URL(location.href), isCurrent = () => url.pathname === location.pathname;
    for (;;) {
      try {
        const page = await loadPage(url);
        if (page) return page;
        if (isCurrent()) location.reload();
        return new Promise(() => {});
      } catch {
        await new Promise<void>((retry) => isCurrent() && showConnectionNotice(retry));
      }
    }
  }
}

/** Prefetches the next page and its scripts when its link nears the viewport. */
export function prefetchNextPage(signal: AbortSignal): void {
  const prefetch = async (url: URL) => {
    const page = await prefetchPage(url);
    await Promise.all(page?.scripts.map((name) => loadScript(name)) ?? []);
  };
  for (const link of queryElements<HTMLAnchorElement>(document, "a[rel=next]")) {
    // If this fails, following the link tries again.
    onNearViewport(link, signal, () => prefetch(new URL(link.href)).catch(() => {}));
  }
}
