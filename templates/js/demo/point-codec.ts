// The text of a `Points` control, which pycore/demo/points.py defines.

/** x, y and, if the control has classes, the index of a class. */
export type PointRow = number[];

export interface PointFormat {
  limits: [low: number, high: number][];
  decimals: number[];
  classes: string[];
}

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const BASE = DIGITS.length;

/** A coordinate outside its limits is clamped. */
export function encodePoints(rows: PointRow[], { limits, decimals }: PointFormat): string {
  return rows.flatMap((row) => [
    ...limits.flatMap(([low, high], axis) => {
      const offset = Math.min(Math.max(row[axis], low), high) - low;
      const stepCount = Math.round(offset * 10 ** decimals[axis]);
      return [Math.floor(stepCount / BASE), stepCount % BASE];
    }),
    ...row.slice(2),
  ]).map((digit) => DIGITS[digit]).join("");
}

/** Leaves out a point that is invalid, which Python reports. */
export function decodePoints(text: string, { limits, decimals, classes }: PointFormat): PointRow[] {
  const columnCount = classes.length ? 3 : 2;
  const decodeCompact = (item: string) => {
    const digits = [...item].map((character) => DIGITS.indexOf(character));
    const position = limits.map(([low, high], axis) => {
      const stepCount = digits[2 * axis] * BASE + digits[2 * axis + 1];
      const value = Math.min(low + stepCount / 10 ** decimals[axis], high);
      return Math.min(Math.max(Number(value.toFixed(Math.max(decimals[axis], 0))), low), high);
    });
    return [...position, ...digits.slice(4)];
  };
  const rows = /^[0-9A-Za-z]*$/.test(text)
    ? (text.match(new RegExp(`.{${columnCount + 2}}`, "g")) ?? []).map(decodeCompact)
    : text.split(";").map((item) => item.trim().split(/[\s,]+/).map(parseFloat));
  return rows.filter((row) =>
    row.length === columnCount && (!classes.length || row[2] in classes) &&
    limits.every(([low, high], axis) => low <= row[axis] && row[axis] <= high)
  );
}
