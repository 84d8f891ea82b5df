// The messages between the page and the worker.
import type { BundleEntry } from "./messages.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface StartOptions {
  bundles: Record<string, BundleEntry>;
  /** The URL of the assets directory, or null if the page must supply each bundle. */
  assetsUrl: string | null;
  /** Set after a failure, as a cached bundle may be corrupt. */
  bypassCache: boolean;
  /** Bundles to download in addition to the base bundles. */
  extraBundles: string[];
}

/** A call of a Python function from `str` to `str`, and the bundles that it needs. */
export interface PythonCall {
  module: string;
  name: string;
  argument: string;
  bundles: string[];
}

export type MessageToWorker =
  | { start: StartOptions }
  /** The page's catalogue, unless it is in English. It precedes the first call. */
  | { messages: Record<string, string> }
  | { id: number; call: PythonCall }
  | { bundle: string; base64: string };

export type MessageFromWorker =
  | { progress: number }
  | { ready: true }
  | { need: string }
  /** The id of the call that Python is about to execute, or null while that call awaits bundles. */
  | { executing: number | null }
  | { id: number; result: string }
  | { id: number; raised: string }
  /** `url` is the download that failed, if the connection or the server was the cause. */
  | { failed: string; url?: string };
