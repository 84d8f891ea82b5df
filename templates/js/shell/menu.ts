// The course menu: sidebars on a wide viewport, and otherwise a drawer.
import { type Feature, queryElements } from "../core/dom.ts";

export const mountMenu: Feature = (page, signal) => {
  const menu = page.querySelector<HTMLElement>(".menu");
  // In a course's copy of an earlier header.html, the menu is itself the <details>.
  const toggle = page.querySelector<HTMLDetailsElement>("details.menu, .menu > details");
  if (!menu || !toggle) return;
  const close = () => toggle.open = false;
  // The backdrop is a pseudo-element of the <summary>, so a click on it toggles natively.
  addEventListener("click", ({ target }) => {
    if (!menu.contains(target as Node) || (target as Element).closest("a")) close();
  }, { signal });
  addEventListener("focusin", ({ target }) => menu.contains(target as Node) || close(), { signal });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !toggle.open) return;
    close();
    toggle.querySelector("summary")!.focus();
  }, { signal });
  revealLink(menu.querySelector("[aria-current=page]"));
};

/** Marks the outline's link to the section that is being read. */
export const mountOutline: Feature = (page, signal) => {
  const links = queryElements<HTMLAnchorElement>(page, ".outline a");
  let currentLink: HTMLAnchorElement | undefined;
  watchCurrentHeading(page, signal, (heading) => {
    currentLink?.removeAttribute("aria-current");
    currentLink = links.find((link) => link.dataset.heading === heading?.id);
    currentLink?.setAttribute("aria-current", "location");
    revealLink(currentLink);
  });
};

/** Calls `callback` immediately, and whenever another heading of the outline becomes current. */
export function watchCurrentHeading(
  page: HTMLElement,
  signal: AbortSignal,
  callback: (heading?: HTMLElement) => void,
): void {
  const headings = queryElements(page, ".outline a")
    .flatMap((link) => document.getElementById(link.dataset.heading!) ?? []);
  let current: HTMLElement | undefined | null = null;
  const update = () => {
    const heading = findCurrentHeading(headings.filter((element) => element.offsetParent));
    if (heading !== current) callback(current = heading);
  };
  addEventListener("scroll", update, { signal, passive: true });
  requestAnimationFrame(() => signal.aborted || update());
}

function findCurrentHeading(headings: HTMLElement[]): HTMLElement | undefined {
  const getTop = (heading: HTMLElement) => heading.getBoundingClientRect().top;
  const isAtEnd = scrollY > 0 && scrollY + innerHeight >= document.body.scrollHeight - 1;
  const limit = isAtEnd ? innerHeight : innerHeight / 4;
  // A linked heading wins over a following one that is also above the limit.
  const linked = headings.find(({ id }) => `#${encodeURIComponent(id)}` === location.hash);
  if (linked && getTop(linked) >= 0 && getTop(linked) < limit) return linked;
  return headings.findLast((heading) => getTop(heading) < limit);
}

/** Scrolls only the link's sidebar. `scrollIntoView` would also scroll the page. */
function revealLink(link?: Element | null): void {
  const sidebar = link?.closest("nav");
  if (!link || !sidebar) return;
  const offset = link.getBoundingClientRect().top - sidebar.getBoundingClientRect().top;
  if (offset < 0 || offset + link.clientHeight > sidebar.clientHeight) {
    sidebar.scrollTop += offset - sidebar.clientHeight / 3;
  }
}
