// Typesets a batch of formulas.
import katex from "katex";
import "katex/contrib/mhchem";
import { handleRequest } from "./io.ts";

interface Request {
  formulas: [tex: string, display: boolean, definitions: string][];
  macros: Record<string, string>;
}

interface Expander {
  pushTokens(tokens: unknown[]): void;
  tokenCount?: number;
}

const MAX_EXPANDED_TOKENS = 100_000;

/** KaTeX limits the number of expansions, but a macro can double its argument in each one. */
function limitExpandedTokens(): void {
  let prototype!: Expander;
  const capturePrototype = (expander: object) => {
    prototype = Object.getPrototypeOf(expander);
    return "";
  };
  katex.renderToString("\\capture", { macros: { "\\capture": capturePrototype } });
  const { pushTokens } = prototype;
  prototype.pushTokens = function (tokens) {
    this.tokenCount = (this.tokenCount ?? 0) + tokens.length;
    if (this.tokenCount > MAX_EXPANDED_TOKENS) {
      throw new Error(`Too many expansions: the limit is ${MAX_EXPANDED_TOKENS} tokens`);
    }
    pushTokens.call(this, tokens);
  };
}

function typesetFormula(
  [tex, displayMode, definitions]: Request["formulas"][0],
  macros: Request["macros"],
) {
  const options: katex.KatexOptions = {
    macros,
    strict: "ignore",
    trust: ({ command }) => command === "\\htmlData",
  };
  katex.renderToString(definitions, { ...options, globalGroup: true });
  // The keyboard must be able to reach a formula that scrolls.
  return katex.renderToString(tex, { ...options, displayMode })
    .replace('class="katex-display"', '$& tabindex="0"');
}

function describeError(error: katex.ParseError, tex: string) {
  const { rawMessage, message, position = 0, length = 0 } = error;
  // KaTeX underlines the bad token. Within a macro's body, its position is not one in `tex`.
  const underlined = tex.slice(position, position + length).replace(/[^]/g, "$&\u0332");
  const offset = message.includes(underlined) ? position : 0;
  const excerpt = tex.slice(Math.max(0, offset - 20)).slice(0, 60);
  return {
    error: `${rawMessage ?? message}, in “${excerpt}”.`,
    line_offset: tex.slice(0, offset).split("\n").length - 1,
  };
}

limitExpandedTokens();
await handleRequest(({ formulas, macros }: Request) =>
  formulas.map((formula) => {
    try {
      return { html: typesetFormula(formula, { ...macros }) };
    } catch (error) {
      return describeError(error as katex.ParseError, formula[0]);
    }
  })
);
