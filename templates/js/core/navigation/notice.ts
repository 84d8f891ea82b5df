// Reports a link that could not be loaded, while the current page stays usable.
import { createElement, queryElement } from "../dom.ts";
import { translate } from "../translation.ts";

export function hideConnectionNotice(): void {
  document.querySelector(".connection-notice")?.remove();
}

export function showConnectionNotice(retry: () => void): void {
  hideConnectionNotice();
  const onRetry = () => {
    hideConnectionNotice();
    retry();
  };
  const notice = createElement(
    "p",
    { className: "connection-notice" },
    createElement("span", {}, translate("That page could not be loaded. Check your connection.")),
    createElement("button", { type: "button", onclick: onRetry }, translate("Try again")),
    createElement("button", { type: "button", onclick: hideConnectionNotice }, translate("Close")),
  );
  notice.setAttribute("role", "alert");
  queryElement(document, "#page").append(notice);
}
