// The QR encoder, loaded when a code is first shown.
import { renderSVG } from "uqr";

/** Black on white in either theme, with the quiet zone that scanners need. */
const createQrDataUrl = (text: string) =>
  `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: 4 }))}`;

export type CreateQrDataUrl = typeof createQrDataUrl;
Object.assign(document.currentScript!, { payload: createQrDataUrl });
