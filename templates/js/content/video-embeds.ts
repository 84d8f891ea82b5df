// A video on another site is a link until it is pressed, and then that site's player.
import { createElement, type Feature, queryElements } from "../core/dom.ts";
import { translate } from "../core/translation.ts";

export const mountVideoEmbeds: Feature = (page, signal) => {
  for (const link of queryElements<HTMLAnchorElement>(page, "a.video-embed")) {
    link.addEventListener("click", (event) => {
      // YouTube's player refuses a page that sends no referrer, as one on a disk does not.
      const needsReferrer = link.hostname.endsWith("youtube.com") && location.protocol === "file:";
      if (needsReferrer || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      const frame = createElement("iframe", {
        className: "video-embed",
        src: link.dataset.embed,
        title: link.querySelector("b")?.textContent ?? translate("Video"),
        allow: "autoplay; fullscreen; picture-in-picture; encrypted-media",
        referrerPolicy: "strict-origin-when-cross-origin",
      });
      link.replaceWith(frame);
      frame.focus();
    }, { signal });
  }
};
