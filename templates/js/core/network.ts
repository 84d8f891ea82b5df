// Transient network failures: their error type, a timeout and a connectivity probe.
import { translate } from "./translation.ts";

/** `url` could not be downloaded. */
export class DownloadError extends Error {
  constructor(message: string, readonly url: string) {
    super(message);
  }
}

const PROBE_TIMEOUT_MS = 10_000;

export function withTimeout<Result>(
  request: Promise<Result>,
  timeoutMs: number,
  url: string,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const message = translate("{file} has not come in {seconds} seconds.", {
      file: url.split("/").pop()!,
      seconds: timeoutMs / 1000,
    });
    const timer = setTimeout(() => reject(new DownloadError(message, url)), timeoutMs);
    request.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The response without its body, or undefined if the server does not answer. */
export async function probeUrl(url: string): Promise<Response | undefined> {
  const controller = new AbortController();
  // GET, since not every host implements HEAD.
  const request = fetch(url, { cache: "no-store", redirect: "manual", signal: controller.signal });
  const response = await withTimeout(request, PROBE_TIMEOUT_MS, url).catch(() => undefined);
  controller.abort();
  return response;
}
