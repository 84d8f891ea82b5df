// The Share dialog: a link, and the HTML for Moodle's editor.
import { type Feature, queryElement, queryElements, setText } from "../core/dom.ts";
import { findEnclosingDemo } from "./find-demo.ts";
import { createEmbedSnippet } from "./snippet.ts";
import { getShareableUrl, isPublished } from "./url.ts";
import { translate } from "../core/translation.ts";

export const mountShareDialog: Feature = (page) => {
  const dialog = queryElement<HTMLDialogElement>(page, "dialog.share");
  const status = queryElement(dialog, "[role=status]");
  const getField = (name: string) =>
    queryElement<HTMLTextAreaElement>(dialog, `[data-field=${name}]`);
  for (const button of queryElements(page, ".open-share")) {
    button.onclick = () => {
      const demo = findEnclosingDemo(button), url = getShareableUrl(demo);
      const title = demo
        ? queryElement(demo.root, ".demo-title").textContent!
        : dialog.dataset.title!;
      setText(queryElement(dialog, ".dialog-title"), translate("Share “{title}”", { title }));
      setText(status, "");
      getField("link").value = url.href;
      getField("snippet").value = createEmbedSnippet(url, title);
      queryElement(dialog, ".unpublished").hidden = isPublished;
      queryElement(dialog, ".embed-options").hidden = !isPublished;
      dialog.showModal();
    };
  }
  for (const button of queryElements(dialog, "[data-copy]")) {
    button.onclick = async () => {
      const field = getField(button.dataset.copy!), content = button.dataset.what!;
      try {
        await navigator.clipboard.writeText(field.value);
        setText(status, translate("Copied the {content}.", { content }));
      } catch {
        // The Clipboard API is unavailable over plain HTTP and in some iframes.
        field.focus();
        field.select();
        setText(status, translate("The {content} is selected. Copy it yourself.", { content }));
      }
    };
  }
};
