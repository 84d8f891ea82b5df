// In the worker: orders bundle downloads into stages, and reports their progress.
import type { BundleEntry } from "./messages.ts";

/** Approximately the bandwidth-delay product of a fast connection. */
const OVERLAP_BYTES = 150_000;

export class DownloadScheduler {
  private receivedBytes = new Map<string, number>();
  private waiters = new Map<() => void, string[]>();
  /** The bundles whose progress is reported. */
  private batch: string[] = [];
  private totalBytes = 0;

  constructor(
    private bundles: Record<string, BundleEntry>,
    private stages: string[][],
    private onProgress: (fraction: number) => void,
  ) {
    this.trackBatch(stages.flat());
  }

  /** Progress starts again from 0, for the bundles `names`. */
  trackBatch(names: string[]): void {
    if (!names.length) return;
    this.batch = names;
    this.totalBytes = this.countRemainingBytes(names);
  }

  /**
   * Resolves when the earlier stages lack under `OVERLAP_BYTES`, or at once if `name` is in no
   * stage.
   */
  waitForEarlierStages(name: string): Promise<void> {
    const stageIndex = Math.max(0, this.stages.findIndex((names) => names.includes(name)));
    return new Promise((resolve) => {
      this.waiters.set(resolve, this.stages.slice(0, stageIndex).flat());
      this.resolveWaiters();
    });
  }

  /** `byteCount` is cumulative for the bundle. */
  recordProgress(name: string, byteCount: number): void {
    this.receivedBytes.set(name, byteCount);
    this.onProgress(1 - this.countRemainingBytes(this.batch) / this.totalBytes);
    this.resolveWaiters();
  }

  private resolveWaiters(): void {
    for (const [resolve, earlierBundles] of this.waiters) {
      if (
        this.countRemainingBytes(earlierBundles) < OVERLAP_BYTES && this.waiters.delete(resolve)
      ) resolve();
    }
  }

  private countRemainingBytes(names: string[]): number {
    const remaining = names.map((name) =>
      this.bundles[name].size - (this.receivedBytes.get(name) ?? 0)
    );
    return remaining.reduce((sum, bytes) => sum + bytes, 0);
  }
}
