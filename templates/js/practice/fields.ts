// Maps saved answers to their inputs or choices after the author edits a task.
import { classifyEdit, isAtMost } from "./edits.ts";
import type { Fingerprint } from "../python/messages.ts";
import { DETACHED_PREFIX, type Work } from "./entry.ts";

interface Field {
  name: string;
  label: string;
  answerHash: string;
}
type Comparator = (saved: Field, current: Field) => boolean;

/** "Box 2" is the fallback label of an unlabelled input, and gives only its position. */
const listFields = ({ fields }: Fingerprint): Field[] =>
  Object.entries(fields).map(([name, [label, answerHash]]) => (
    { name, label: label.replace(/^Box \d+$/, ""), answerHash }
  ));

const hasSameName: Comparator = (a, b) => a.name === b.name;
const hasSameLabel: Comparator = (a, b) => a.label === b.label;
const hasSameAnswer: Comparator = (a, b) => a.answerHash === b.answerHash;
const hasSimilarLabel: Comparator = (a, b) => isAtMost(classifyEdit(a.label, b.label), "minor");

/** Field names of `current` by those of `saved`. A field that has no clear match is absent. */
export function mapFields(saved: Fingerprint, current: Fingerprint): Map<string, string> {
  const mapping = new Map<string, string>();
  if (saved.kind !== current.kind) return mapping;
  let sources = listFields(saved), targets = listFields(current);
  const hasSameLayout = sources.length === targets.length &&
    sources.every((field, index) => hasSameLabel(field, targets[index])) &&
    classifyEdit(saved.text, current.text).severity === "none";
  const isSingleField = sources.length === 1 && targets.length === 1;
  // From the strongest evidence to the weakest.
  const comparators: Comparator[] = saved.kind === "choice"
    ? [hasSameName, hasSameLabel, hasSimilarLabel]
    : hasSameLayout || isSingleField
    ? [hasSameName]
    : [
      (a, b) => hasSameLabel(a, b) && hasSameAnswer(a, b),
      hasSameLabel,
      hasSimilarLabel,
      hasSameAnswer,
    ];
  for (const [rank, compare] of comparators.entries()) {
    for (const source of sources) {
      const candidates = targets.filter((target) => compare(source, target));
      const peers = candidates.length ? sources.filter((peer) => compare(peer, candidates[0])) : [];
      // Fields with equal labels and equal answers are interchangeable, so they pair up in order.
      const isUnambiguous = rank === 0 || (candidates.length === 1 && peers.length === 1);
      const target = candidates[peers.indexOf(source)];
      if (isUnambiguous && target) mapping.set(source.name, target.name);
    }
    const mappedNames = new Set(mapping.values());
    sources = sources.filter(({ name }) => !mapping.has(name));
    targets = targets.filter(({ name }) => !mappedNames.has(name));
  }
  return mapping;
}

/** Renames the fields of `work`. An unmapped field is preserved under its label. */
export function remapWork(work: Work, saved: Fingerprint, mapping: Map<string, string>): Work {
  const remapped = new Map<string, string>();
  for (const [name, value] of Object.entries(work)) {
    let target = mapping.get(name) ?? name;
    if (!mapping.has(name) && Object.hasOwn(saved.fields, name)) {
      target = DETACHED_PREFIX + saved.fields[name][0];
      while (remapped.has(target) || Object.hasOwn(work, target)) target += " ";
    }
    remapped.set(target, value);
  }
  return Object.fromEntries(remapped);
}

/** Whether an answer that was correct for `saved` must be marked again for `current`. */
export function hasNewAnswers(saved: Fingerprint, current: Fingerprint): boolean {
  if (saved.kind !== current.kind) return current.kind !== "open";
  if (current.kind === "exercise") {
    return current.answers.some((hash) => !saved.answers.includes(hash));
  }
  const sourceNames = new Map([...mapFields(saved, current)].map(([from, to]) => [to, from]));
  return Object.entries(current.fields).some(([name, [, hash]]) => {
    const savedHash = saved.fields[sourceNames.get(name)!]?.[1];
    return current.kind === "choice" ? !!hash !== !!savedHash : hash !== savedHash;
  });
}
