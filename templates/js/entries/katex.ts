// KaTeX is a separate entry point, which a page loads only for a formula made at run time.
import katex from "katex";

/** A formula can quote text from a link, so its size is limited. */
const MAX_SIZE_EM = 10;
/** Those of the colour macros and of `\linked`. */
const TRUSTED_ATTRIBUTES = ["data-tone", "data-linked"];
/** The generator prepends the course's macros to this script. */
const { macros } = document.currentScript as { macros?: Record<string, string> };

/** Returns "" for invalid TeX. */
function typeset(tex: string): string {
  try {
    return katex.renderToString(tex, {
      macros: { ...macros },
      maxSize: MAX_SIZE_EM,
      strict: "ignore",
      trust: (context) =>
        context.command === "\\htmlData" &&
        Object.keys(context.attributes).every((name) => TRUSTED_ATTRIBUTES.includes(name)),
    });
  } catch {
    return "";
  }
}

export type Typeset = typeof typeset;
Object.assign(document.currentScript!, { payload: typeset });
