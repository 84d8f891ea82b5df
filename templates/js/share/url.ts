// Builds a URL that reproduces the current page and demo state for another user.
import { queryElement } from "../core/dom.ts";
import { isSingleFile, rootUrl, site } from "../core/site.ts";
import { type Demo, demos } from "../demo/demo.ts";
import { serializeUrlState } from "../demo/url-state.ts";

const LOCAL_HOSTNAME = /^[^.]*$|\.(local|localhost)$/;
const PRIVATE_IP_ADDRESS = /^(0|10|127|169\.254|172\.(1[6-9]|2\d|3[01])|192\.168)(\.\d+)+$/;
const isLocal = location.protocol === "file:" ||
  [LOCAL_HOSTNAME, PRIVATE_IP_ADDRESS].some((pattern) => pattern.test(location.hostname));

/** False on localhost or a private network, unless site.toml sets `url`. */
export const isPublished = !isLocal || site.url !== "";

/** The URL of the standalone page of `demo`, or else of this page, with the current values. */
export function getShareableUrl(demo?: Demo): URL {
  const baseUrl = site.url && (isLocal || isSingleFile)
    ? site.url
    : isSingleFile
    ? undefined
    : rootUrl;
  // An unpublished single-file export has no standalone demo page to link to.
  const linkedDemo = baseUrl && demo;
  const path = linkedDemo
    ? `demos/${linkedDemo.name}.html`
    : queryElement(document, "#page").dataset.path!;
  const url = baseUrl
    ? new URL(path.split("/").map(encodeURIComponent).join("/"), baseUrl)
    : new URL(location.href);
  url.search = "";
  url.hash = linkedDemo
    ? serializeUrlState(linkedDemo.session.linkableValues)
    : serializePageState();
  return url;
}

function serializePageState(): string {
  const modifiedDemos = [...demos.values()].filter((demo) => demo.session.isModified);
  const states = modifiedDemos.map((demo) =>
    serializeUrlState(demo.session.linkableValues, demo.urlState.prefix)
  );
  return states.join("&") || location.hash;
}
