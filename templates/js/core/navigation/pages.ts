// Fetches pages. A cached copy is a fallback only, and never one from an earlier publication.
import { needsPractice } from "../../practice/loader.ts";
import { needsSteps } from "../../steps/loader.ts";
import { DownloadError, probeUrl, withTimeout } from "../network.ts";
import type { SiteConfig } from "../../python/messages.ts";
import { site } from "../site.ts";
import { translate } from "../translation.ts";

export interface Page {
  /** The path and query, after any redirect. */
  url: string;
  html: string;
  /** The scripts that the page will load on demand. */
  scripts: string[];
  config: SiteConfig;
  /** False if the page has inline scripts, another language or another build's Python runtime. */
  isSwappable: boolean;
}

const REVALIDATION_TIMEOUT_MS = 1000;
const REQUEST_TIMEOUT_MS = 30_000;
const PREFETCH_TTL_MS = 60_000;

const cache = new Map<string, Page>();
let prefetched: { path: string; expiresAt: number } | undefined;
let latestConfig = site;

/** The configuration in the page that the server sent most recently. */
export const getLatestConfig = () => latestConfig;

/** The search index is named by its content, so its name changes with the text of any page. */
const isLatest = ({ config }: Page) =>
  config.build === latestConfig.build && config.search === latestConfig.search;

/** Resolves to undefined if the browser must load `url` itself. Rejects if it is unreachable. */
export async function loadPage(url: URL): Promise<Page | undefined> {
  const isFresh = prefetched?.path === url.pathname && Date.now() < prefetched.expiresAt;
  prefetched = undefined;
  if (isFresh && cache.has(url.pathname)) return cache.get(url.pathname);
  const request = fetchPage(url);
  const page = await withTimeout(request, REVALIDATION_TIMEOUT_MS, url.href)
    .catch(async () => await readCachedPage(url) ?? request);
  return page?.isSwappable ? page : undefined;
}

export async function prefetchPage(url: URL): Promise<Page | undefined> {
  const page = await fetchPage(url);
  prefetched = { path: url.pathname, expiresAt: Date.now() + PREFETCH_TTL_MS };
  return page;
}

/** Revalidates with the server. Resolves to undefined for a foreign page, such as a login form. */
export async function fetchPage(url: URL): Promise<Page | undefined> {
  const page = await withTimeout(requestPage(url), REQUEST_TIMEOUT_MS, url.href);
  if (page && !isLatest(page)) cache.clear();
  if (page) latestConfig = page.config;
  if (page?.isSwappable) cache.set(url.pathname, page);
  else cache.delete(url.pathname);
  return page;
}

async function requestPage(url: URL): Promise<Page | undefined> {
  const response = await fetch(url, { cache: "no-cache" }).catch(async (error) => {
    // A redirect to a login on another origin rejects in the same way as a lost connection.
    if ((await probeUrl(url.href))?.type !== "opaqueredirect") throw error;
  });
  if (response && response.status >= 500) {
    throw new DownloadError(
      translate("The server returned status {status}.", { status: response.status }),
      url.href,
    );
  }
  return response?.ok ? parsePage(response) : undefined;
}

async function readCachedPage(url: URL): Promise<Page | undefined> {
  const page = cache.get(url.pathname) ??
    await fetch(url, { cache: "only-if-cached", mode: "same-origin" })
      .then((response) => response.ok ? parsePage(response) : undefined).catch(() => undefined);
  return page?.isSwappable && isLatest(page) ? page : undefined;
}

async function parsePage(response: Response): Promise<Page | undefined> {
  const html = await response.text(), parsed = new DOMParser().parseFromString(html, "text/html");
  const json = parsed.querySelector("script#site")?.textContent;
  if (!json || !parsed.getElementById("page")) return undefined;
  const config: SiteConfig = JSON.parse(json), { pathname, search } = new URL(response.url);
  const scripts = [...parsed.querySelectorAll<HTMLElement>("[data-demo]")]
    .map(({ dataset }) => dataset.payload!);
  if (needsSteps(parsed)) scripts.push(site.scripts.steps);
  if (needsPractice(parsed)) scripts.push(site.scripts.practice);
  return {
    url: pathname + search,
    html,
    scripts,
    config,
    isSwappable: config.build === site.build &&
      parsed.documentElement.lang === document.documentElement.lang &&
      !parsed.querySelector("#page script"),
  };
}
