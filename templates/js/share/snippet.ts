// The HTML that embeds a page in another site.
import { createElement } from "../core/dom.ts";
import { translate } from "../core/translation.ts";

/** If the host strips the script, the iframe keeps this height and scrolls. */
const FALLBACK_HEIGHT_PX = 800;

// Moodle's editor and maths filter rewrite <, &, backslashes and dollars, so this has none.
const RESIZE_LISTENER = `addEventListener("message", function (event) {
  var height = Number(Object(event.data).lecturepagesHeight);
  document.querySelectorAll("iframe.lecturepages").forEach(function (frame) {
    if (frame.contentWindow !== event.source) return;
    if (height) frame.style.height = height + "px";
  });
});`.replace(/\s+/g, " ");

/** Includes a plain link, as a fallback for a host that strips the iframe. */
export function createEmbedSnippet(url: URL, title: string): string {
  const embedUrl = new URL(url);
  embedUrl.searchParams.set("view", "embed");
  const frame = createElement("iframe", {
    className: "lecturepages",
    title,
    width: "100%",
    height: String(FALLBACK_HEIGHT_PX),
    allow: "clipboard-write; fullscreen",
  });
  frame.setAttribute("src", embedUrl.href);
  frame.setAttribute("loading", "lazy");
  frame.setAttribute("style", "display: block; width: 100%; border: 0");
  const link = createElement("a", { href: url.href, target: "_blank", rel: "noopener" });
  link.append(translate("Open “{title}” in a new tab", { title }));
  // The script comes first, so that it cannot miss the frame's first message.
  return createElement(
    "div",
    {},
    createElement("script", {}, RESIZE_LISTENER),
    frame,
    createElement("p", {}, link),
  )
    .outerHTML;
}
