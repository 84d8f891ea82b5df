// In the worker: caches bundles and snapshots across visits. Storage errors are ignored.
import type { Bytes, StartOptions } from "./protocol.ts";

/** Per name. Another course on this origin may use an older version. */
const MAX_VERSIONS = 3;

export class VersionedCache {
  private cache: Promise<Cache | undefined>;

  constructor(private options: StartOptions) {
    const openCache = async () => options.assetsUrl ? await caches.open("lecturepages") : undefined;
    this.cache = openCache().catch(() => undefined);
  }

  /** Undefined if the entry is missing or corrupt. */
  async read(name: string, version: string): Promise<Bytes | undefined> {
    try {
      const response = !this.options.bypassCache &&
        await (await this.cache)?.match(this.getKey(name, version));
      if (!response) return undefined;
      const bytes = new Uint8Array(await response.arrayBuffer());
      return computeChecksum(bytes) === response.headers.get("ETag") ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  write(name: string, version: string, bytes: Bytes): void {
    this.cache.then(async (cache) => {
      if (!cache) return;
      const headers = { ETag: computeChecksum(bytes) };
      await cache.put(this.getKey(name, version), new Response(bytes, { headers }));
      const versions = (await cache.keys()).filter(({ url }) =>
        url.startsWith(this.getKey(name, ""))
      );
      for (const request of versions.slice(0, -MAX_VERSIONS)) await cache.delete(request);
    }).catch(() => {});
  }

  /** Independent of the site's path, so that courses on one origin share their runtime. */
  private getKey(name: string, version: string): string {
    return new URL(`/lecturepages/${name}/${version}`, this.options.assetsUrl!).href;
  }
}

/** Detects corruption. It runs at every start, where SHA-256 of 40 MB would be too slow. */
function computeChecksum(bytes: Bytes): string {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  let hash = bytes.length;
  for (let i = 0; i < words.length; i++) {
    hash = Math.imul(hash ^ words[i], 0x01000193) ^ (hash >>> 15);
  }
  return [hash, ...bytes.subarray(words.byteLength)].join();
}
