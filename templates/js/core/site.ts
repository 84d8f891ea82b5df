// The site configuration that the generator embeds in each page, and the loading of its assets.
import type { SiteConfig } from "../python/messages.ts";
import { DownloadError, withTimeout } from "./network.ts";
import { translate } from "./translation.ts";

const configElement = document.getElementById("site")!;
export const site: SiteConfig = JSON.parse(configElement.textContent!);
/** Resolved once, as the relative root differs between pages. */
export const rootUrl = new URL(configElement.dataset.root || ".", location.href);

export const getAssetUrl = (name: string) => new URL(`assets/${name}`, rootUrl).href;

const invalidatedScripts = new Set<string>();

/** Marks a script as having failed. The HTTP cache may hold a bad copy, such as a login page. */
export function invalidateScript(name: string): void {
  invalidatedScripts.add(name);
}

/** The URL of a script. For an invalidated script, it bypasses the HTTP cache once. */
export function resolveScriptUrl(name: string): string {
  if (!canFetch || !invalidatedScripts.delete(name)) return getAssetUrl(name);
  fetch(getAssetUrl(name), { cache: "reload" }).catch(() => {}); // Refreshes the HTTP cache.
  return `${getAssetUrl(name)}?${Date.now()}`;
}

/** A single-file export embeds its assets as JSON strings in the page. */
const findEmbeddedAsset = (name: string) => document.getElementById(`asset:${name}`);
export const isSingleFile = findEmbeddedAsset(site.runtime.workerScript) !== null;
export const canFetch = location.protocol !== "file:" && !isSingleFile;

/**
 * Runs a classic script, and resolves to the value that it sets as
 * `document.currentScript.payload`.
 */
export function runScript<Payload>(name: string): Promise<Payload> {
  const script: HTMLScriptElement & { payload?: Payload } = document.createElement("script");
  return new Promise<Payload>((resolve, reject) => {
    const settlePromise = () => {
      script.remove();
      if (script.payload !== undefined) resolve(script.payload);
      else {reject(
          new DownloadError(
            translate("The file {name} could not be loaded.", { name }),
            getAssetUrl(name),
          ),
        );}
    };
    const embeddedAsset = findEmbeddedAsset(name);
    if (embeddedAsset) script.textContent = JSON.parse(embeddedAsset.textContent!);
    else script.src = resolveScriptUrl(name);
    script.onload = script.onerror = settlePromise;
    document.head.append(script);
    if (embeddedAsset) settlePromise();
  });
}

const payloadCache = new Map<string, Promise<unknown>>();
const LOAD_TIMEOUT_MS = 60_000;

/** Memoized `runScript` with a timeout. A failure is not cached, so the caller can retry. */
export function loadScript<Payload>(name: string): Promise<Payload> {
  if (!payloadCache.has(name)) {
    const payload = withTimeout(runScript(name), LOAD_TIMEOUT_MS, getAssetUrl(name));
    payload.catch(() => {
      payloadCache.delete(name);
      invalidateScript(name);
    });
    payloadCache.set(name, payload);
  }
  return payloadCache.get(name) as Promise<Payload>;
}
