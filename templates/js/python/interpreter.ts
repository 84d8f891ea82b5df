// In the worker: starts Pyodide from in-memory bundles instead of URLs.
import type { loadPyodide, PyodideAPI } from "pyodide";
import type { BundleFiles } from "./bundles.ts";
import type { Bytes } from "./protocol.ts";
import { translate } from "../core/translation.ts";

const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Array(18).fill(0)]);

/** Standard modules that NumPy and the demos import. They load during NumPy's download. */
const PRELOADED_MODULES = [
  "ctypes",
  "datetime",
  "fractions",
  "json",
  "pickle",
  "platform",
  "secrets",
];

type PendingModule = Promise<WebAssembly.Module>;
type PyodideOptions = Parameters<typeof loadPyodide>[0];
type BaseBundles = Record<"interpreter" | "stdlib" | "numpy", Promise<BundleFiles>>;

/** Python's memory after importing NumPy, before any course code or data is loaded. */
interface SnapshotStorage {
  cached: Promise<Bytes | undefined>;
  save?(memory: Bytes): void;
}

export async function startPython(
  bundles: BaseBundles,
  snapshot: SnapshotStorage,
): Promise<PyodideAPI> {
  const interpreter = await bundles.interpreter;
  // Compilation runs on other threads while Pyodide's JavaScript is evaluated.
  const compiled = WebAssembly.compile(interpreter.get("pyodide.asm.wasm")!);
  (0, eval)(new TextDecoder().decode(interpreter.get("pyodide.js")));
  const cached = await snapshot.cached;
  // The snapshot is only a cache, so an incompatible one is rebuilt.
  const restored = cached &&
    await restoreFromSnapshot(compiled, bundles, cached).catch(console.warn);
  if (restored) return restored;

  const pyodide = await bootPyodide(compiled, [bundles.stdlib], { _makeSnapshot: true });
  for (const name of PRELOADED_MODULES) pyodide.pyimport(name);
  installBundleFiles(pyodide, await bundles.numpy);
  pyodide.pyimport("numpy.random");
  pyodide.pyimport("gc").freeze(); // These objects are permanent, so the GC can skip them.
  snapshot.save?.(pyodide.makeMemorySnapshot() as Bytes);
  return pyodide;
}

async function restoreFromSnapshot(
  compiled: PendingModule,
  bundles: BaseBundles,
  memory: Bytes,
): Promise<PyodideAPI> {
  const pyodide = await bootPyodide(compiled, [bundles.stdlib, bundles.numpy], {
    _loadSnapshot: memory,
  });
  // Reseed, or every visit would generate the same random sequence.
  for (const name of ["random", "numpy.random"]) pyodide.pyimport(name).seed();
  return pyodide;
}

function bootPyodide(
  compiled: PendingModule,
  bundles: Promise<BundleFiles>[],
  options: PyodideOptions,
): Promise<PyodideAPI> {
  const nativeFetch = fetch;
  globalThis.fetch = (request, options) =>
    String(request).startsWith("bundled:")
      ? Promise.resolve(new Response(EMPTY_ZIP))
      : nativeFetch(request, options);
  // If instantiation fails, Pyodide only logs a warning and never settles.
  const instantiationFailure = new Promise<never>((_, reject) => {
    const nativeInstantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = async (_, imports) => {
      WebAssembly.instantiateStreaming = nativeInstantiate;
      try {
        const module = await compiled;
        return { module, instance: await WebAssembly.instantiate(module, imports) };
      } catch (error) {
        reject(
          new Error(translate("This browser cannot run it ({error}).", { error: `${error}` })),
        );
        throw error;
      }
    };
  });
  const { startPyodide } = globalThis as unknown as { startPyodide: typeof loadPyodide };
  const files = Promise.all(bundles);
  const startup = startPyodide({
    indexURL: "bundled:/",
    packageBaseUrl: "bundled:/",
    env: { PYTHONPATH: "/stdlib:/course", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (fs) => (await files).forEach((bundleFiles) => writeFiles(fs, bundleFiles)),
    ...options,
  });
  return Promise.race([startup, instantiationFailure, files.then(() => startup)]);
}

export function installBundleFiles(pyodide: PyodideAPI, files: BundleFiles): void {
  writeFiles(pyodide.FS, files);
  // The import system caches directory listings.
  pyodide.pyimport("sys").path_importer_cache.clear();
}

function writeFiles(fs: PyodideAPI["FS"], files: BundleFiles): void {
  const directories = new Set(
    [...files.keys()].map((path) => path.slice(0, path.lastIndexOf("/"))),
  );
  for (const directory of directories) fs.mkdirTree(directory);
  // canOwn avoids a copy.
  for (const [path, bytes] of files) fs.writeFile(path, bytes, { canOwn: true } as never);
}
