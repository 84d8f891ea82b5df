// The search dialog.
import type { CreateIndex, SearchEntry } from "../entries/search.ts";
import { renderResult } from "../shell/search-result.ts";
import { isTextInput } from "../slides/keys.ts";
import { type Feature, getErrorMessage, queryElement, queryElements, setText } from "./dom.ts";
import { fetchPage, getLatestConfig } from "./navigation/pages.ts";
import { canFetch, loadScript, rootUrl } from "./site.ts";
import { readStorage, writeStorage } from "./storage.ts";
import { translate } from "./translation.ts";
import type { SiteConfig } from "../python/messages.ts";

const MAX_RESULTS = 20;
/** WCAG requires that a single-character shortcut can be turned off. */
const SLASH_SETTING = "slash-opens-search";
let cachedIndex: { indexName: string; search: ReturnType<CreateIndex> } | undefined;

async function loadLatestIndex(): Promise<ReturnType<CreateIndex>> {
  const config = getLatestConfig();
  try {
    return await loadIndex(config);
  } catch (error) {
    // Publishing removes the old index, so fetch a page for the name of the new one.
    if (canFetch) await fetchPage(new URL("index.html", rootUrl)).catch(() => {});
    if (getLatestConfig() === config) throw error;
    return loadIndex(getLatestConfig());
  }
}

async function loadIndex(
  { scripts, search: indexName }: SiteConfig,
): Promise<ReturnType<CreateIndex>> {
  const requests = [
    loadScript<CreateIndex>(scripts.search),
    loadScript<SearchEntry[]>(indexName),
  ] as const;
  const [createIndex, entries] = await Promise.all(requests);
  if (cachedIndex?.indexName !== indexName) {
    cachedIndex = { indexName, search: createIndex(entries) };
  }
  return cachedIndex.search;
}

export const mountSearch: Feature = (page, signal) => {
  const dialog = page.querySelector<HTMLDialogElement>("dialog.search");
  if (!dialog) return;
  const input = queryElement<HTMLInputElement>(dialog, "input"), list = queryElement(dialog, "ol");
  const status = queryElement(dialog, "[role=status]"), button = queryElement(page, ".open-search");
  const updateResults = async () => {
    try {
      const results = (await loadLatestIndex())(input.value), count = results.length;
      list.replaceChildren(...results.slice(0, MAX_RESULTS).map(renderResult));
      const summary = count ? translate("{count} found.", { count }) : translate("Nothing found.");
      setText(status, input.value.trim() && summary);
    } catch (error) {
      setText(status, getErrorMessage(error));
    }
  };
  button.onclick = () => {
    dialog.showModal();
    input.select();
    for (const checkbox of slashCheckboxes) checkbox.checked = isSlashEnabled();
    updateResults();
  };
  const slashCheckboxes = queryElements<HTMLInputElement>(dialog, "[type=checkbox]");
  for (const checkbox of slashCheckboxes) {
    checkbox.onchange = () => writeStorage(SLASH_SETTING, String(checkbox.checked));
  }
  addEventListener("keydown", (event) => {
    // The button is hidden in slides, embeds and single files.
    if (!isSearchShortcut(event) || !button.offsetParent) return;
    event.preventDefault();
    if (!page.querySelector("dialog[open]")) button.click();
  }, { signal });
  input.oninput = updateResults;
  dialog.onkeydown = (event) => {
    if (event.isComposing) return;
    const stops = [input, ...queryElements(list, "a")];
    const index = stops.indexOf(event.target as HTMLElement);
    // Natively, the first Escape only clears the input.
    if (event.key === "Escape") dialog.close();
    else if (event.key === "Enter" && index === 0) stops[1]?.click();
    else if (event.key === "ArrowDown") stops[index + 1]?.focus();
    else if (event.key === "ArrowUp") stops[index - 1]?.focus();
    else return;
    event.preventDefault();
  };
  list.onclick = ({ target }) => (target as Element).closest("a") && dialog.close();
};

const isSlashEnabled = () => readStorage(SLASH_SETTING) !== "false";

function isSearchShortcut(event: KeyboardEvent): boolean {
  if (event.defaultPrevented || event.altKey) return false;
  if (event.ctrlKey || event.metaKey) return event.key.toLowerCase() === "k" && !event.shiftKey;
  return event.key === "/" && !isTextInput(event.target as HTMLElement) && isSlashEnabled();
}
