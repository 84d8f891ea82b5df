// Scroll position and keyboard focus after a navigation, so that Tab continues from the viewport.
import { queryElement } from "../dom.ts";
import { findFragmentTarget } from "./fragment.ts";
import { getContentLinks, getSavedPosition } from "./history.ts";

const html = document.documentElement;

/** In slides, the deck controls both. */
const isPresenting = () => html.dataset.view === "slides";

/** Returns the target, if the fragment has one. */
export function scrollToFragment(): HTMLElement | undefined {
  const target = findFragmentTarget();
  if (!target || isPresenting()) return undefined;
  for (let node = target.closest("details"); node; node = node.parentElement!.closest("details")) {
    node.open = true;
  }
  // scrollIntoView would also scroll the page that embeds this one.
  const padding = (parseFloat(getComputedStyle(html).scrollPaddingTop) || 0) +
    parseFloat(getComputedStyle(target).scrollMarginTop);
  const isPageTop = target.matches("main, [data-alone]");
  scrollTo({ top: isPageTop ? 0 : scrollY + target.getBoundingClientRect().top - padding });
  return target;
}

/** `isNewPage` is true if the content was replaced, so that the browser's position is invalid. */
export function updateViewport(isTraversal: boolean, isNewPage: boolean): void {
  if (isPresenting()) return;
  const position = isTraversal ? getSavedPosition() : undefined;
  let target: HTMLElement | undefined;
  if (position) {
    scrollTo({ top: position.top });
    target = getContentLinks()[position.linkIndex];
  } else if (isNewPage || !isTraversal) {
    target = scrollToFragment();
    if (!target && isNewPage) scrollTo({ top: 0 });
  }
  // After the browser's own handling of the fragment, which clears the focus.
  setTimeout(() => {
    if (!isPresenting()) {
      moveFocus(target && isInViewport(target) ? target : findFirstVisibleContent());
    }
  });
}

/** After a full load, the browser restores the scroll position but not where Tab starts. */
export function alignFirstTab(): void {
  const controller = new AbortController(), { signal } = controller;
  for (const type of ["pointerdown", "focusin"]) {
    addEventListener(type, () => controller.abort(), { signal });
  }
  addEventListener("keydown", ({ key }) => {
    if (key !== "Tab") return;
    controller.abort();
    if (!scrollY || isPresenting() || document.activeElement !== document.body) return;
    const target = findFragmentTarget();
    moveFocus(target && isInViewport(target) ? target : findFirstVisibleContent());
  }, { signal });
}

function isInViewport(target: Element): boolean {
  const { top, bottom } = target.getBoundingClientRect();
  return bottom > 0 && top > -1 && top < innerHeight;
}

function findFirstVisibleContent(): HTMLElement {
  const main = queryElement(document, "main");
  return main.getBoundingClientRect().top >= 0 ? main : findFirstVisible(main) ?? main;
}

/** The first descendant that starts in the viewport. */
function findFirstVisible(parent: Element): HTMLElement | undefined {
  for (const child of parent.children) {
    const { top, bottom } = child.getBoundingClientRect();
    if (!(child instanceof HTMLElement) || bottom <= 0) continue;
    const match = top >= 0 ? child : findFirstVisible(child);
    if (match) return match;
  }
}

function moveFocus(target: HTMLElement): void {
  if (target.tabIndex < 0 && !target.hasAttribute("tabindex")) {
    target.tabIndex = -1;
    target.dataset.focusTarget = "";
    target.addEventListener("blur", () => {
      target.removeAttribute("tabindex");
      delete target.dataset.focusTarget;
    }, { once: true });
  }
  target.focus({ preventScroll: true });
}
