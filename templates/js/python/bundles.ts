// In the worker: downloads, verifies, unpacks and caches bundles.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes } from "@noble/hashes/utils.js";
import startDecoder, { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";
import { DownloadError } from "../core/network.ts";
import type { VersionedCache } from "./cache.ts";
import type { DownloadScheduler } from "./downloads.ts";
import type { BundleEntry } from "./messages.ts";
import type { Bytes, StartOptions } from "./protocol.ts";
import { translate } from "../core/translation.ts";

export type BundleFiles = Map<string, Bytes>;

const nativeFetch = fetch.bind(globalThis);
const OUTPUT_CHUNK_BYTES = 1 << 20;

export class BundleLoader {
  private decoder?: Promise<unknown>;

  constructor(
    private options: StartOptions,
    private cache: VersionedCache,
    private requestFromPage: (name: string) => Promise<Bytes>,
    private downloads: DownloadScheduler,
  ) {}

  /** A download waits for the earlier stages; a cached bundle does not. */
  async loadFiles(name: string): Promise<BundleFiles> {
    const bundle = this.options.bundles[name];
    let archive = await this.cache.read(name, bundle.sha256);
    if (!archive) {
      await this.downloads.waitForEarlierStages(name);
      this.cache.write(name, bundle.sha256, archive = await this.downloadArchive(name, bundle));
    }
    this.downloads.recordProgress(name, bundle.size);
    return unpackArchive(archive);
  }

  private async downloadArchive(name: string, bundle: BundleEntry): Promise<Bytes> {
    const decoder = this.decoder ??= this.loadDecoder();
    decoder.catch(() => {}); // It is awaited below, unless this download fails first.
    const archive = new Uint8Array(bundle.unpackedSize);
    let stream: DecompressStream | undefined, outputLength = 0;
    for await (let chunk of this.streamChunks(name)) {
      await decoder;
      stream ??= new DecompressStream();
      try {
        for (let hasMoreOutput = true; hasMoreOutput;) {
          const result = stream.decompress(chunk, OUTPUT_CHUNK_BYTES);
          const bytes = result.buf;
          archive.set(bytes, outputLength);
          outputLength += bytes.length;
          chunk = chunk.subarray(result.input_offset);
          hasMoreOutput = result.code === BrotliStreamResultCode.NeedsMoreOutput;
          result.free();
        }
      } catch {
        throw createCorruptionError(bundle);
      }
    }
    stream?.free();
    return archive;
  }

  private async loadDecoder(): Promise<unknown> {
    // Avoids a Blob, which Safari's worker may fail to read under file://.
    const chunks = [];
    for await (const chunk of this.streamChunks("decoder")) chunks.push(chunk);
    const stream = new Response(concatBytes(...chunks) as Bytes).body!;
    const wasm = stream.pipeThrough(new DecompressionStream("gzip"));
    return startDecoder({ module_or_path: await new Response(wasm).arrayBuffer() });
  }

  /** Yields the compressed bytes of a bundle, then throws if their SHA-256 does not match. */
  private async *streamChunks(name: string): AsyncGenerator<Bytes> {
    const bundle = this.options.bundles[name], compressed = new Uint8Array(bundle.size);
    const reader = (await this.requestBundle(name, bundle)).body!.getReader();
    for (let receivedBytes = 0;;) {
      const { value } = await reader.read().catch(() => this.throwConnectionError(bundle));
      if (!value) break;
      if (receivedBytes + value.length > bundle.size) throw createCorruptionError(bundle);
      compressed.set(value, receivedBytes);
      this.downloads.recordProgress(name, receivedBytes += value.length);
      yield value;
    }
    // crypto.subtle is faster, but is unavailable over plain HTTP.
    const hash = await crypto.subtle?.digest("SHA-256", compressed) ?? sha256(compressed);
    if (bytesToHex(new Uint8Array(hash)) !== bundle.sha256) throw createCorruptionError(bundle);
  }

  private async requestBundle(name: string, bundle: BundleEntry): Promise<Response> {
    const { assetsUrl, bypassCache } = this.options;
    if (!assetsUrl) return new Response(await this.requestFromPage(name));
    const cache = bypassCache ? "reload" : "default";
    const response = await nativeFetch(assetsUrl + bundle.file, { cache })
      .catch(() => this.throwConnectionError(bundle));
    if (response.ok) return response;
    const advice = response.status === 404
      ? translate(" The site may have changed: reload the page.")
      : "";
    const message = translate("The server did not send {file} ({status}).", {
      file: bundle.file,
      status: response.status,
    }) + advice;
    throw response.status >= 500 ? new DownloadError(message, response.url) : new Error(message);
  }

  private throwConnectionError(bundle: BundleEntry): never {
    const message = translate(
      "The download failed. It will continue when your connection returns.",
    );
    throw new DownloadError(message, this.options.assetsUrl + bundle.file);
  }
}

const createCorruptionError = (bundle: BundleEntry) =>
  new Error(
    translate("{file} is corrupt. If this site needs a login, log in again.", {
      file: bundle.file,
    }),
  );

/** The format is one line of JSON with each file's name and size, followed by the contents. */
function unpackArchive(archive: Bytes): BundleFiles {
  let offset = archive.indexOf(10) + 1;
  const index: [string, number][] = JSON.parse(
    new TextDecoder().decode(archive.subarray(0, offset)),
  );
  return new Map(index.map(([name, size]) => [name, archive.subarray(offset, offset += size)]));
}
