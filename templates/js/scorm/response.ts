// An answer as an interaction's `student_response`, which a lecturer and `report` both read:
//
//   Recall [0] = 5/6 | Precision [1] = 0.67        A chosen option [3fa21c]
import type { Fingerprint } from "../python/messages.ts";
import type { Work } from "../practice/entry.ts";

const SEPARATOR = " | ";
const TRUNCATION_MARK = "[truncated]";
const OMITTED_FIELDS = ["checked", "promptHash", "answerHash"];
const PART = /^([^[]*?) ?\[(\w+)\](?: = (.*))?$/;

const cleanLabel = (label = "") =>
  label === "Your answer" ? "" : label.replace(/[[\]|\s]+/g, " ").trim().slice(0, 80).trim();

/** Drops the labels, and then the end, if the text would be longer than `maxLength`. */
export function formatResponse(
  work: Work,
  fingerprint: Fingerprint | undefined,
  maxLength: number,
): string {
  const formatParts = (fields: Fingerprint["fields"]) =>
    Object.entries(work).filter(([name]) => !OMITTED_FIELDS.includes(name)).map(([name, value]) => {
      const head = `${cleanLabel(fields[name]?.[0])} [${name}]`.trim();
      if (value === "on" && fingerprint?.kind === "choice") return head;
      return `${head} = ${value.replaceAll("|", "¦").replace(/\s+/g, " ").trim()}`;
    }).join(SEPARATOR).replace(/[\ud800-\udfff]+/g, "?"); // Some databases reject emoji.
  const texts = [formatParts(fingerprint?.fields ?? {}), formatParts({})];
  const ending = SEPARATOR + TRUNCATION_MARK;
  return texts.find((text) => text.length <= maxLength) ??
    texts[1].slice(0, maxLength - ending.length) + ending;
}

/** Undefined if `text` is incomplete, or names a field that `fingerprint` no longer has. */
export function parseResponse(text: string, { fields, kind }: Fingerprint): Work | undefined {
  const work = new Map<string, string>();
  for (const part of text.trim().split(SEPARATOR)) {
    if (part === TRUNCATION_MARK) return kind === "open" ? Object.fromEntries(work) : undefined;
    const [, label, name, value = "on"] = PART.exec(part) ?? [];
    if (!name) return undefined;
    // Inputs are numbered by position, so after an edit only the label identifies one.
    const names = Object.keys(fields).filter((key) => cleanLabel(fields[key][0]) === label);
    const isUnmoved = !label || names.includes(name) || (kind === "choice" && name in fields);
    if (!isUnmoved && names.length !== 1) return undefined;
    work.set(isUnmoved ? name : names[0], value.replaceAll("¦", "|"));
  }
  return Object.fromEntries(work);
}
