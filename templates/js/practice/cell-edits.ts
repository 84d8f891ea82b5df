// Keeps a student's edits when the author changes a cell, which changes the cell's key.
import type { Cell } from "./cell.ts";
import { classifyEdit } from "./edits.ts";
import { progress } from "./progress.ts";

const MIN_SIMILARITY = 0.7;

/** Cells are too many for the course's catalog of tasks, so each page reconciles its own. */
export function adoptEditedCells(cells: Cell[]): void {
  for (const [key, entry] of progress.getAll()) {
    const { fingerprint } = entry;
    if (fingerprint?.kind !== "cell" || fingerprint.page !== cells[0].fingerprint.page) continue;
    if (cells.some((cell) => cell.key === key)) continue;
    const target = findSimilarCell(fingerprint.text, cells);
    if (target && !progress.get(target.key).at) {
      progress.write(target.key, { ...entry, fingerprint: target.fingerprint });
      if (!progress.isUnsaved(target.key)) progress.remove(key);
    } else {
      // The contents page lists it with the other work that matches nothing now.
      progress.write(key, { ...entry, fingerprint: { ...fingerprint, kind: "removed cell" } });
    }
  }
  progress.notify();
}

/** The one cell whose code is clearly closest to `code`. */
function findSimilarCell(code: string, cells: Cell[]): Cell | undefined {
  const [best, second] = cells
    .map((cell) => ({ cell, score: classifyEdit(code, cell.fingerprint.text).similarity }))
    .sort((a, b) => b.score - a.score);
  return best.score >= MIN_SIMILARITY && best.score !== second?.score ? best.cell : undefined;
}
