// Restarts a session whose download failed, once the server sends that file again.
import { DownloadError, probeUrl } from "../core/network.ts";
import { canFetch } from "../core/site.ts";
import type { DemoSession } from "./session.ts";

const MIN_DELAY_MS = 2000, MAX_DELAY_MS = 15_000;

/** Polls with backoff, since a connection can reset and return without an `online` event. */
export function retryFailedDownloads(session: DemoSession, signal: AbortSignal): void {
  let timer: ReturnType<typeof setTimeout> | undefined, delayMs = MIN_DELAY_MS;
  const scheduleProbe = () => {
    clearTimeout(timer);
    if (session.isReady) delayMs = MIN_DELAY_MS;
    const { error } = session;
    if (!canFetch || !(error instanceof DownloadError)) return;
    timer = setTimeout(async () => {
      delayMs = Math.min(2 * delayMs, MAX_DELAY_MS);
      const response = await probeUrl(error.url);
      if (signal.aborted || session.error !== error) return;
      // A host that requires authentication responds with its login page.
      const isHtml = response?.headers.get("Content-Type")?.startsWith("text/html");
      if (response?.ok && !isHtml) session.start();
      else scheduleProbe();
    }, delayMs);
  };
  session.subscribe((change) => change === "status" ? scheduleProbe() : undefined, signal);
  addEventListener("online", () => session.status === "error" && session.start(), { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
}
