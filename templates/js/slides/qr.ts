// The QR code that opens a slide's demo, or else its page, on a phone.
import { getErrorMessage, queryElement, setText } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import type { CreateQrDataUrl } from "../entries/qr.ts";
import { findEnclosingDemo } from "../share/find-demo.ts";
import { getShareableUrl, isPublished } from "../share/url.ts";
import { querySlideElements, type Slide } from "./split.ts";
import { translate } from "../core/translation.ts";

/** The capacity of the largest QR code (version 40, error correction level L). */
const MAX_QR_BYTES = 2953;

export async function showQrCode(dialog: HTMLDialogElement, slide: Slide): Promise<void> {
  const image = queryElement<HTMLImageElement>(dialog, "img");
  const status = queryElement(dialog, "[role=status]");
  image.hidden = true;
  queryElement(dialog, ".unpublished").hidden = isPublished;
  setText(status, isPublished ? translate("Loading…") : "");
  dialog.showModal();
  if (!isPublished) return;

  const [demoRoot] = querySlideElements(slide, ".demo");
  const [question] = querySlideElements(slide, "form.question");
  const url = getShareableUrl(demoRoot && findEnclosingDemo(demoRoot));
  if (question && !demoRoot) url.hash = question.id;
  if (url.href.length > MAX_QR_BYTES) {
    return setText(
      status,
      translate("These settings are too long for a QR code. Clear some pins, or reset."),
    );
  }
  try {
    image.src = (await loadScript<CreateQrDataUrl>(site.scripts.qr))(url.href);
    image.hidden = false;
    setText(status, url.host + decodeURIComponent(url.pathname));
  } catch (error) {
    setText(status, getErrorMessage(error));
  }
}
