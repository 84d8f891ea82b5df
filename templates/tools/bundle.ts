// Bundles each file in js/entries into one classic script.
import * as esbuild from "esbuild";
import { handleRequest } from "./io.ts";

/** Patches to Emscripten's dynamic linker, as [original, replacement]. `$&` is the original. */
const LINKER_PATCHES = [
  // After loading each of NumPy's eleven extension modules, the linker scans the whole GOT for
  // unresolved symbols. Restrict the scan to new symbols.
  [
    "var GOTHandler={get(weakImports,symName){",
    "var pendingSymbols=new Set;$&pendingSymbols.add(symName);",
  ],
  [
    "var reportUndefinedSymbols=()=>{for(var[symName,entry]of Object.entries(GOT)){",
    "var reportUndefinedSymbols=()=>{for(var symName of pendingSymbols){var entry=GOT[symName];" +
    "if(entry.value!=-1)pendingSymbols.delete(symName);",
  ],
  // A module in a snapshot has its address already: see js/python/snapshot.ts.
  ["var memoryBase=", "$&handle&&HEAP8[handle+8]?HEAPU32[handle+12>>>2]:"],
];

const linkerPatchPlugin: esbuild.Plugin = {
  name: "patch-linker",
  setup(build) {
    build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, ({ path }) => {
      let contents = Deno.readTextFileSync(path);
      for (const [original, replacement] of LINKER_PATCHES) {
        if (contents.split(original).length !== 2) {
          throw new Error(`Expected exactly one occurrence in pyodide.asm.mjs of: ${original}`);
        }
        contents = contents.replace(original, replacement);
      }
      return { contents };
    });
  },
};

/** Resolves the modules listed in js/core/shared-modules.ts to the page script's instances. */
function createSharedModulePlugin(sourceDirectory: string): esbuild.Plugin {
  const registry = Deno.readTextFileSync(`${sourceDirectory}/core/shared-modules.ts`);
  return {
    name: "shared-modules",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const key = JSON.stringify(path.split(/[\\/]/).slice(-2).join("/"));
        if (!registry.includes(`${key}:`)) return undefined;
        return { contents: `module.exports = lecturepagesModules[${key}];`, loader: "js" };
      });
    },
  };
}

await handleRequest(
  async ({ sourceDirectory, nodeModules }: { sourceDirectory: string; nodeModules: string }) => {
    const scripts: Record<string, string> = {};
    const packages = new Set<string>();
    for (const { name } of Deno.readDirSync(`${sourceDirectory}/entries`)) {
      const { outputFiles, metafile } = await esbuild.build({
        entryPoints: [`${sourceDirectory}/entries/${name}`],
        nodePaths: [nodeModules],
        bundle: true,
        plugins: [
          name === "practice.ts" ? createSharedModulePlugin(sourceDirectory) : linkerPatchPlugin,
        ],
        minify: true,
        format: "iife",
        target: "es2022",
        legalComments: "none",
        // Pyodide imports these only under Node.
        external: ["node:*", "ws"],
        define: { "import.meta.url": '"bundled:/"' },
        metafile: true,
        write: false,
      });
      scripts[name.replace(/\.ts$/, "")] = outputFiles[0].text;
      for (const input of Object.keys(metafile.inputs)) {
        const match = input.match(/node_modules\/((@[^/]+\/)?[^/]+)/);
        if (match) packages.add(match[1]);
      }
    }
    await esbuild.stop();
    return { scripts, packages: [...packages].sort() };
  },
);
