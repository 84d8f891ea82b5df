// Extends Pyodide's memory snapshots to extension modules such as NumPy's. A module's data is in
// linear memory, but its functions are in the WebAssembly table. So each module is reloaded in the
// same order and at the same address (see tools/bundle.ts).

import { concatBytes } from "@noble/hashes/utils.js";

type Span = [start: number, end: number];

interface SnapshotHeader {
  /** For each extension module, the address of its `dlopen` record. */
  handles: number[];
  functions: string;
  spans: Span[];
}

/** The parts of Pyodide's Emscripten module that this needs. None of them is public. */
export interface EmscriptenModule {
  API: {
    config: { _loadSnapshot?: unknown };
    serializeHiwireState(): object;
    makeSnapshot(): Uint8Array;
    restoreSnapshot(snapshot: Uint8Array): SnapshotHeader;
  };
  LDSO: { loadedLibsByName: Record<string, unknown>; loadedLibsByHandle: Record<number, unknown> };
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  growMemory(bytes: number): void;
  wasmTable: WebAssembly.Table;
  freeTableIndexes: number[];
  __dlopen_js(handle: number): unknown;
  _emscripten_stack_get_end(): number;
  _emscripten_stack_get_base(): number;
  _sbrk(increment: number): number;
}

/** Offsets into a `dlopen` record, in 32-bit words. */
const TABLE_BASE_FIELD = 5, FILE_DATA_FIELD = 7, FILE_SIZE_FIELD = 8;

export function withCompiledModules(module: EmscriptenModule): EmscriptenModule {
  const { API, LDSO, wasmTable } = module;
  const getDlopenRecord = (handle: number) => module.HEAPU32.subarray(handle / 4);
  const serializeFunctionTable = () =>
    Array.from({ length: wasmTable.length }, (_, i) => wasmTable.get(i)?.name).join();

  API.makeSnapshot = () => {
    const handlesByLibrary = new Map(
      Object.entries(LDSO.loadedLibsByHandle).map(([handle, library]) => [library, +handle]),
    );
    const [_python, ...libraries] = Object.values(LDSO.loadedLibsByName);
    const handles = libraries.map((library) => handlesByLibrary.get(library)!);
    // Skip the unused stack and the copy of each module's file, which are half of the memory.
    const gaps = [module._emscripten_stack_get_end(), module._emscripten_stack_get_base()];
    for (const fields of handles.map(getDlopenRecord)) {
      gaps.push(fields[FILE_DATA_FIELD], fields[FILE_DATA_FIELD] + fields[FILE_SIZE_FIELD]);
      fields[FILE_DATA_FIELD] = 0;
    }
    const boundaries = [0, ...gaps, module._sbrk(0)].sort((a, b) => a - b);
    const spans = boundaries.flatMap((boundary, i): Span[] =>
      i % 2 ? [[boundaries[i - 1], boundary]] : []
    );
    const header: SnapshotHeader = {
      ...API.serializeHiwireState(),
      handles,
      functions: serializeFunctionTable(),
      spans,
    };
    const headerBytes = new TextEncoder().encode(`${JSON.stringify(header)}\n`);
    return concatBytes(headerBytes, ...spans.map((span) => module.HEAPU8.subarray(...span)));
  };

  API.restoreSnapshot = (snapshot) => {
    API.config._loadSnapshot = true; // Releases the reference to the snapshot's bytes.
    const start = snapshot.indexOf(10) + 1;
    const header: SnapshotHeader = JSON.parse(
      new TextDecoder().decode(snapshot.subarray(0, start)),
    );
    const restoreMemory = () => {
      let offset = start;
      for (const [from, to] of header.spans) {
        module.HEAPU8.set(snapshot.subarray(offset, offset += to - from), from);
      }
    };
    module.growMemory(header.spans.at(-1)![1]);
    restoreMemory();
    for (const handle of header.handles) {
      // Importing ctypes allocated a table index and then freed it.
      while (wasmTable.length < getDlopenRecord(handle)[TABLE_BASE_FIELD]) {
        module.freeTableIndexes.push(wasmTable.grow(1));
      }
      module.__dlopen_js(handle);
    }
    if (serializeFunctionTable() !== header.functions) {
      throw new Error("The WebAssembly function table does not match the snapshot's.");
    }
    restoreMemory(); // dlopen has reinitialized each module's data.
    return header;
  };
  return module;
}
