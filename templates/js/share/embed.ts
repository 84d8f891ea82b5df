// The embed view: resizes the host's iframe to the content, and opens links in a new tab.
import { createElement, type Feature } from "../core/dom.ts";

const html = document.documentElement;
const POLL_INTERVAL_MS = 120;

export const mountEmbedView: Feature = (page) => {
  if (html.dataset.view !== "embed" || parent === window) return;
  syncFrameHeight();
  trackVisibleRegion();
  page.addEventListener("click", ({ target }) => {
    const link = (target as Element).closest<HTMLAnchorElement>("a[href]:not([download])");
    if (link && !link.getAttribute("href")!.startsWith("#")) link.target = "_blank";
  });
};

function syncFrameHeight(): void {
  let height = 0;
  new ResizeObserver(() => {
    if (!innerWidth) return; // The iframe is in a collapsed section.
    height = Math.ceil(document.body.getBoundingClientRect().height);
    // A cross-origin iframe element is inaccessible, so the snippet's listener resizes it.
    parent.postMessage({ lecturepagesHeight: height }, "*");
    const frame = frameElement as HTMLElement | null;
    if (!frame) return;
    const includesBorder = getComputedStyle(frame).boxSizing === "border-box";
    frame.style.height = `${
      height + (includesBorder ? frame.offsetHeight - frame.clientHeight : 0)
    }px`;
  }).observe(document.body);
  // Once the iframe fits, a transient scrollbar would change the width and hence the height.
  addEventListener("resize", () => {
    html.toggleAttribute("data-fitted", Math.abs(innerHeight - height) <= 1);
  });
}

/** A fitted iframe never scrolls, so CSS variables give controls and dialogs the visible region. */
function trackVisibleRegion(): void {
  const sentinel = document.body.appendChild(
    createElement("div", { className: "viewport-sentinel" }),
  );
  const observer = new IntersectionObserver((entries) => {
    const { isIntersecting, intersectionRect: { top, bottom } } = entries.at(-1)!;
    if (!isIntersecting) return;
    html.style.setProperty("--offscreen-top", `${Math.round(top)}px`);
    html.style.setProperty("--offscreen-bottom", `${Math.round(innerHeight - bottom)}px`);
    // Cross-origin scrolling fires no event, but observing again always triggers the callback.
    observer.unobserve(sentinel);
    setTimeout(() => observer.observe(sentinel), POLL_INTERVAL_MS);
  });
  observer.observe(sentinel);
}
