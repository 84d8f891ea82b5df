// Browsers may erase a site's storage: Safari does after seven days without a visit.
import { createElement, type Feature } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import { progress } from "./progress.ts";
import { downloadWork } from "./saved-work.ts";

let persistenceRequest: Promise<boolean> | undefined;

/** Asks after the first checked answer, as Firefox shows a prompt. A refusal offers the download. */
export const mountPersistence: Feature = (page, signal) => {
  const button = createElement("button", { type: "button", onclick: downloadWork });
  button.append(translate("Download my work"));
  const text = translate("Your work is only in this browser, which may erase it within a week.");
  const offer = createElement("p", { className: "download-offer" }, text, " ", button);
  progress.addEventListener("attempt", async (event) => {
    // In a SCORM package the LMS holds the work, or else a notice says that it does not.
    if ("scorm" in document.documentElement.dataset) return;
    persistenceRequest ??= Promise.resolve(navigator.storage?.persist?.()).catch(() => false);
    // One offer for each page. Moving it would shift the question that is being answered.
    if (await persistenceRequest || offer.isConnected) return;
    page.querySelector(`[data-task="${(event as CustomEvent<string>).detail}"]`)?.append(offer);
  }, { signal });
};
