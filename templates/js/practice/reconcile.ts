// Reconciles saved entries with a build's complete list of tasks.
import { findMatch, findSiblings } from "./matching.ts";
import type { Progress } from "./store.ts";

/**
 * Moves each orphan in `keys` to its matching task, and updates the other entries' fingerprints.
 * `catalog` names the build's list, which `progress.tasks` must hold. With `onlyPage`, it holds
 * only that page's tasks, so an entry from another page is no orphan.
 */
export function reconcileEntries(
  progress: Progress,
  keys: string[],
  catalog: string,
  onlyPage?: string,
): void {
  const tasks = new Map([...progress.tasks].map(([key, task]) => [key, task.fingerprint]));
  const entries = progress.getAll();
  const markReconciled = (key: string) =>
    progress.write(key, { ...progress.get(key), catalog, siblings: findSiblings(key, tasks) });
  for (const key of keys) {
    const entry = entries.get(key);
    if (!entry) continue;
    if (tasks.has(key)) {
      markReconciled(key);
      continue;
    }
    if (onlyPage && entry.fingerprint?.page !== onlyPage) continue;
    const target = findMatch(entry, tasks);
    // Without `siblings`, an answered task may be a similar one that existed all along.
    if (!target || (!entry.siblings && progress.get(target).at)) {
      progress.write(key, { ...entry, catalog });
      continue;
    }
    progress.merge([[target, entry]]);
    markReconciled(target);
    if (!progress.isUnsaved(target) || progress.isUnsaved(key)) progress.remove(key);
  }
  progress.notify();
}
