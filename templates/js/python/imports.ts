// In the worker: detects imports that fail because a bundle has not been installed yet.
import type { PyodideAPI } from "pyodide";
import type { BundleEntry } from "./messages.ts";

/** The bundle with the modules that were trimmed from the standard library and NumPy. */
const REMAINDER_BUNDLE = "rest";

/** As the last finder, this sees each failed search, however its caller handles the error. */
const FINDER_SOURCE = `
import sys

class BundleRequired(BaseException):
    """Not an ImportError, so that no fallback is taken and cached."""

class MissingModuleFinder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        frame = sys._getframe(1)
        while frame.f_back and "importlib" in frame.f_globals.get("__name__", ""):
            frame = frame.f_back
        package = name.partition(".")[0]
        is_trimmed = package == "numpy" or package in sys.stdlib_module_names
        if report_missing(name, is_trimmed, frame.f_globals.get("__file__") or ""):
            raise BundleRequired(name)

    @staticmethod
    def find_distributions(context):
        """For importlib.metadata. A generator, so it runs only if no other finder has a match."""
        name = (context.name or "").lower().replace("-", "_")
        if report_missing(name, name == "numpy", ""):
            raise BundleRequired(name)
        yield from ()

sys.meta_path.append(MissingModuleFinder)
`;

/** Optional imports of libraries: C accelerators and platform-specific modules. */
const OPTIONAL_STDLIB = /^(_\w+|fcntl|grp|msvcrt|nt|pwd|readline|resource|termios|winreg)$/;

export class ImportMonitor {
  /** The bundles with the modules that the call needed. */
  private required = new Set<string>();
  /** Standard modules that a library may have only probed for. */
  private optionalModules = new Set<string>();

  constructor(
    pyodide: PyodideAPI,
    private bundles: Record<string, BundleEntry>,
    private installed: ReadonlySet<string>,
  ) {
    const namespace = pyodide.toPy({ report_missing: this.reportMissing.bind(this) });
    pyodide.pyimport("builtins").exec(FINDER_SOURCE, namespace);
  }

  /**
   * The bundles to install before repeating the call that has just ended. Usually none.
   * `traceback` is that of its uncaught error, or "".
   */
  takeMissingBundles(traceback: string): string[] {
    const isProbeFatal = [...this.optionalModules].some((name) => traceback.includes(`'${name}'`));
    const names = new Set([...this.required, ...isProbeFatal ? [REMAINDER_BUNDLE] : []]);
    this.required.clear();
    this.optionalModules.clear();
    return [...names].filter((name) => this.isPending(name));
  }

  private isPending(bundle: string): boolean {
    return bundle in this.bundles && !this.installed.has(bundle);
  }

  /** Returns whether to abort the call. `importerFile` is "" for a student's code. */
  private reportMissing(module: string, isTrimmed: boolean, importerFile: string): boolean {
    if (isTrimmed && /^\/(stdlib|lib)\//.test(importerFile) && OPTIONAL_STDLIB.test(module)) {
      this.optionalModules.add(module);
      return false;
    }
    const providers =
      (isTrimmed
        ? [REMAINDER_BUNDLE]
        : Object.keys(this.bundles).filter((name) => this.bundles[name].modules?.includes(module)))
        .filter((name) => this.isPending(name));
    for (const name of providers) {
      // A package's own imports may need the remainder too.
      for (const needed of [name, REMAINDER_BUNDLE, ...this.bundles[name].requires ?? []]) {
        this.required.add(needed);
      }
    }
    return providers.length > 0;
  }
}
