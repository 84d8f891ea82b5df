// Tab sets. Each tab is a button, followed by the panel that CSS shows while it is expanded.
import { type Feature, queryElements } from "../core/dom.ts";

function selectTab(tab: Element): void {
  for (const other of queryElements(tab.parentElement!, ":scope > .tab")) {
    other.setAttribute("aria-expanded", String(other === tab));
  }
}

/** Selects the tabs that hide the element which `hash` names. */
function revealTarget(hash: string): void {
  // Unlike decodeURIComponent, this does not throw on a malformed escape.
  const target = document.getElementById(new URLSearchParams(`id=${hash.slice(1)}`).get("id")!);
  let panel = target?.closest(".tab-panel");
  for (; panel; panel = panel.parentElement!.closest(".tab-panel")) {
    selectTab(panel.previousElementSibling!);
  }
}

export const mountTabs: Feature = (page, signal) => {
  if (!page.querySelector(".tab-set")) return;
  page.addEventListener("click", (event) => {
    const control = (event.target as Element).closest(".tab, a[href]");
    if (control instanceof HTMLAnchorElement) {
      if (control.pathname === location.pathname) revealTarget(control.hash);
    } else if (control) selectTab(control);
  }, { signal, capture: true });
  addEventListener("hashchange", () => revealTarget(location.hash), { signal });
  revealTarget(location.hash);
};
