// The search engine, loaded when the search dialog is first opened.
import MiniSearch from "minisearch";

export interface SearchEntry {
  id: string;
  page: string;
  heading: string;
  text: string;
  /** Searched, but never shown. */
  keywords: string;
  /** The MathML for each U+FFFC in `heading`, and then in `text`. */
  formulas: string[];
}

export type SearchResult = SearchEntry & { terms: string[] };

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const HAN_RUN = /\p{Script=Han}+/gu;

/**
 * Chinese is split into overlapping pairs of characters. The segmenter's words depend on their
 * context, so a query would often be split differently from the text.
 */
function tokenize(text: string): string[] {
  const words = [...segmenter.segment(text.replace(HAN_RUN, " "))]
    .filter((token) => token.isWordLike).map((token) => token.segment);
  const pairs = (text.match(HAN_RUN) ?? []).flatMap((run) =>
    [...run].map((character, index, characters) => character + (characters[index + 1] ?? ""))
  );
  return [...words, ...pairs];
}

function createIndex(entries: SearchEntry[]): (query: string) => SearchResult[] {
  const index = new MiniSearch<SearchEntry>({
    fields: ["heading", "text", "keywords", "formulas"],
    storeFields: ["page", "heading", "text", "formulas"],
    stringifyField: (value, field) =>
      field === "formulas" ? value.join(" ").replace(/<[^>]*>|&\w+;/g, " ") : value,
    tokenize,
    searchOptions: {
      boost: { heading: 3, keywords: 0.5 },
      prefix: true,
      fuzzy: 0.15,
      combineWith: "AND",
    },
  });
  index.addAll(entries);
  return (query) => index.search(query) as never;
}

export type CreateIndex = typeof createIndex;
Object.assign(document.currentScript!, { payload: createIndex });
