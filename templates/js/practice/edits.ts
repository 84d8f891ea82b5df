// Classifies the edit between two texts: a corrected typo, added text, or a change of meaning.

export interface Edit {
  /** The fraction of tokens that both texts have, from 0 to 1. */
  similarity: number;
  /**
   * The most severe change. `typo`: one letter of a word. `minor`: two letters, one Chinese
   * character, or a function word. `insertion`: text only added or only removed.
   */
  severity: typeof SEVERITIES[number];
}

const SEVERITIES = ["none", "typo", "minor", "insertion", "rewrite"] as const;
/** A Chinese character, a number, a word, or an operator. Other punctuation is ignored. */
const TOKEN =
  /\p{sc=Han}|\d+(?:\.\d+)?|(?:(?!\p{sc=Han})[\p{L}\p{M}])+|[\p{Sm}*/^%]|-(?!\p{L}{2})/gu;
const NEGATION = /^(not?|non|never|nor|neither|cannot|without|except|t|[不没无非未])$/i;
const FUNCTION_WORD = /^(an?|the|of|to|in|on|at|is|are|was|were|be|it|its|s|do|does|has|have)$/i;
/** A number, an operator, an acronym or a one-letter variable: any change alters the meaning. */
const SYMBOL = /[^\p{L}\p{M}]|^\p{Lu}{2,}s?$|^(?!\p{sc=Han}).$/u;
/** Bounds the quadratic alignment. Longer differences count as a rewrite. */
const MAX_ALIGNMENT_CELLS = 250_000;
const MAX_WORD_LENGTH = 60;

export const isAtMost = (edit: Edit, severity: Edit["severity"]) =>
  SEVERITIES.indexOf(edit.severity) <= SEVERITIES.indexOf(severity);

export function classifyEdit(oldText: string, newText: string): Edit {
  const [oldTokens, newTokens] = [oldText, newText].map((text) =>
    text.normalize().match(TOKEN) ?? []
  );
  const hunks = diffTokens(oldTokens, newTokens);
  const ranks = hunks.map((hunk) => SEVERITIES.indexOf(classifyHunk(...hunk)));
  // Text removed here and added there is a substitution, even though no hunk holds both.
  const insertions = hunks.filter((_, index) => SEVERITIES[ranks[index]] === "insertion");
  const isSubstitution = new Set(insertions.map(([removed]) => !removed.length)).size > 1;
  return {
    similarity: 1 - hunks.flat(2).length / (oldTokens.length + newTokens.length || 1),
    severity: isSubstitution ? "rewrite" : SEVERITIES[Math.max(0, ...ranks)],
  };
}

function classifyHunk(removed: string[], added: string[]): Edit["severity"] {
  const tokens = [...removed, ...added];
  const [before, after] = [removed, added].map((side) => side.join("").toLowerCase());
  const hasSymbol = tokens.some((token) => SYMBOL.test(token) && !FUNCTION_WORD.test(token));
  if (before === after && !/\d/.test(before)) return "typo"; // Only a space has moved.
  if (tokens.some((token) => NEGATION.test(token))) return "rewrite";
  if (tokens.every((token) => FUNCTION_WORD.test(token))) return "minor";
  if (!before || !after) {
    if (/^\p{sc=Han}$/u.test(before + after)) return "minor";
    return tokens.some((token) => /[\p{L}\d]/u.test(token)) ? "insertion" : "rewrite";
  }
  if (hasSymbol || Math.max(before.length, after.length) > MAX_WORD_LENGTH) return "rewrite";
  if (/\p{sc=Han}/u.test(before + after)) return tokens.length <= 2 ? "minor" : "rewrite";
  if (removed.length > 1 && removed.length === added.length) {
    const ranks = removed.map((word, i) => SEVERITIES.indexOf(classifyHunk([word], [added[i]])));
    return SEVERITIES[Math.max(...ranks)];
  }
  const distance = computeEditDistance(before, after);
  if (distance === 1) return "typo";
  // The first letter separates a misspelling from an antonym: increase, decrease; likely, unlikely.
  return distance === 2 && before[0] === after[0] && after.length > 4 ? "minor" : "rewrite";
}

/** The runs of tokens outside a longest common subsequence, ignoring case. */
function diffTokens(oldTokens: string[], newTokens: string[]): [string[], string[]][] {
  const isEqual = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const maxCommon = Math.min(oldTokens.length, newTokens.length);
  let start = 0, end = 0;
  while (start < maxCommon && isEqual(oldTokens[start], newTokens[start])) start++;
  while (start + end < maxCommon && isEqual(oldTokens.at(-end - 1)!, newTokens.at(-end - 1)!)) {
    end++;
  }
  const [a, b] = [oldTokens, newTokens].map((tokens) => tokens.slice(start, tokens.length - end));
  if (!a.length || !b.length || a.length * b.length > MAX_ALIGNMENT_CELLS) {
    return a.length + b.length ? [[a, b]] : [];
  }
  const [x, y] = [a, b].map((tokens) => tokens.map((token) => token.toLowerCase()));
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] = x[i] === y[j]
        ? lengths[i + 1][j + 1] + 1
        : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const hunks: [string[], string[]][] = [[[], []]];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const [removed, added] = hunks.at(-1)!;
    if (x[i] === y[j]) {
      hunks.push([[], []]);
      i++;
      j++;
    } else if (j === b.length || (i < a.length && lengths[i + 1][j] >= lengths[i][j + 1])) {
      removed.push(a[i++]);
    } else added.push(b[j++]);
  }
  return hunks.filter(([removed, added]) => removed.length || added.length);
}

/** Optimal string alignment distance: a transposition counts as one edit. */
function computeEditDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    rows[i] = [i];
    for (let j = 1; j <= b.length; j++) {
      const isTransposed = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      rows[i][j] = Math.min(
        rows[i - 1][j] + 1,
        rows[i][j - 1] + 1,
        rows[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
        isTransposed ? rows[i - 2][j - 2] + 1 : Infinity,
      );
    }
  }
  return rows[a.length][b.length];
}
