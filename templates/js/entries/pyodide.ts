// Pyodide's two ES modules as one classic script, which is part of the interpreter bundle.
import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lock from "pyodide/pyodide-lock.json" with { type: "json" };
import { type EmscriptenModule, withCompiledModules } from "../python/snapshot.ts";

const createModule = async (settings: never) =>
  withCompiledModules(await createPyodideModule(settings) as unknown as EmscriptenModule);

const startPyodide: typeof loadPyodide = (options) =>
  loadPyodide({
    ...options,
    createPyodideModule: createModule as never,
    lockFileContents: { info: lock.info, packages: {} } as never,
  });
Object.assign(globalThis, { startPyodide });
