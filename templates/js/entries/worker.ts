// The worker: starts Python, then calls its functions for the page.
import type { PyodideAPI } from "pyodide";
import { getErrorMessage } from "../core/dom.ts";
import { DownloadError } from "../core/network.ts";
import { type BundleFiles, BundleLoader } from "../python/bundles.ts";
import { VersionedCache } from "../python/cache.ts";
import { DownloadScheduler } from "../python/downloads.ts";
import { ImportMonitor } from "../python/imports.ts";
import { installBundleFiles, startPython } from "../python/interpreter.ts";
import type {
  Bytes,
  MessageFromWorker,
  MessageToWorker,
  PythonCall,
  StartOptions,
} from "../python/protocol.ts";

/** The bundles that every course needs. */
const BASE_BUNDLES = ["interpreter", "stdlib", "numpy"];
/** Writing the snapshot immediately would delay the first frames. */
const SNAPSHOT_DELAY_MS = 500;

const sendMessage = (message: MessageFromWorker) => postMessage(message);
const reportFailure = (error: unknown) =>
  sendMessage({
    failed: getErrorMessage(error),
    url: error instanceof DownloadError ? error.url : undefined,
  });
const pendingBundles = new Map<string, (base64: string) => void>();
const installations = new Map<string, Promise<void>>();
const installedBundles = new Set(["decoder", ...BASE_BUNDLES]);
let pendingMessages: Record<string, string> | undefined;
let importMonitor: ImportMonitor;
let initialization: Promise<void>;
let options: StartOptions;
let bundles: BundleLoader;
let downloads: DownloadScheduler;
let python: Promise<PyodideAPI>;

onmessage = ({ data }: MessageEvent<MessageToWorker>) => {
  // The page script repeats `start` to an early worker, as it may have missed the first reply.
  if ("start" in data) {
    (initialization ??= initialize(data.start)).then(
      () => sendMessage({ ready: true }),
      reportFailure,
    );
  } else if ("messages" in data) globalThis.lecturepagesMessages = pendingMessages = data.messages;
  else if ("bundle" in data) pendingBundles.get(data.bundle)!(data.base64);
  else handleCall(data.id, data.call).then(sendMessage, reportFailure);
};

async function initialize(startOptions: StartOptions): Promise<void> {
  options = startOptions;
  // Stages download sequentially, each while Python processes the previous one.
  const courseBundles = ["course", ...options.extraBundles];
  const stages = [...BASE_BUNDLES.map((name) => [name]), courseBundles];
  downloads = new DownloadScheduler(
    options.bundles,
    stages,
    (progress) => sendMessage({ progress }),
  );
  const cache = new VersionedCache(options);
  bundles = new BundleLoader(options, cache, requestBundleFromPage, downloads);
  const [interpreter, stdlib, numpy] = BASE_BUNDLES.map((name) => bundles.loadFiles(name));
  const version = BASE_BUNDLES.map((name) => options.bundles[name].sha256).join("");
  const saveSnapshot = (memory: Bytes) =>
    setTimeout(() => cache.write("snapshot", version, memory), SNAPSHOT_DELAY_MS);
  const snapshot = {
    cached: cache.read("snapshot", version),
    save: options.assetsUrl ? saveSnapshot : undefined,
  };
  python = startPython({ interpreter, stdlib, numpy }, snapshot);
  const [pyodide] = await Promise.all([python, stdlib, numpy, ...courseBundles.map(installBundle)]);
  importMonitor = new ImportMonitor(pyodide, options.bundles, installedBundles);
  // The default backend needs `document`. Not in `env`, which a stored snapshot would override.
  pyodide.pyimport("os").environ.setdefault("MPLBACKEND", "agg");
  Object.assign(globalThis, { pyodide }); // For the developer console and the benchmarks.
}

function installBundle(name: string): Promise<void> {
  const installFiles = async (files: BundleFiles) => {
    installBundleFiles(await python, files);
    installedBundles.add(name);
  };
  if (!installations.has(name)) installations.set(name, bundles.loadFiles(name).then(installFiles));
  return installations.get(name)!;
}

async function requestBundleFromPage(name: string): Promise<Bytes> {
  const base64 = await new Promise<string>((resolve) => {
    pendingBundles.set(name, resolve);
    sendMessage({ need: name });
  });
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function handleCall(id: number, call: PythonCall): Promise<MessageFromWorker> {
  downloads.trackBatch(call.bundles.filter((name) => !installations.has(name)));
  await Promise.all(call.bundles.map((name) => installBundle(name)));
  const pyodide = await python;
  if (pendingMessages) {
    pyodide.pyimport("pycore.translation")._install_messages(JSON.stringify(pendingMessages));
    pendingMessages = undefined;
  }
  sendMessage({ executing: id });
  const outcome = executeCall(pyodide, call);
  const missingBundles = importMonitor.takeMissingBundles(
    "error" in outcome ? outcome.error.message : "",
  );
  if (missingBundles.length) {
    sendMessage({ executing: null });
    return handleCall(id, { ...call, bundles: missingBundles });
  }
  if ("result" in outcome) return { id, result: outcome.result };
  const { message, type } = outcome.error;
  console.error(message);
  return { id, raised: message.split("\n").findLast((line) => line.includes(`${type}:`)) ?? type };
}

function executeCall(
  pyodide: PyodideAPI,
  call: PythonCall,
): { result: string } | { error: { message: string; type: string } } {
  try {
    const module = pyodide.pyimport(call.module);
    try {
      return { result: module[call.name](call.argument) };
    } finally {
      module.destroy();
    }
  } catch (error) {
    if (error instanceof pyodide.ffi.PythonError) return { error };
    throw error;
  }
}
