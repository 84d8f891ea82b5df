// The modules that the practice script takes from the page script, so that their state is shared.
// Classic scripts cannot import each other, so tools/bundle.ts redirects imports of these paths.
import * as demo from "../demo/demo.ts";
import * as client from "../python/client.ts";
import * as dom from "./dom.ts";
import * as site from "./site.ts";
import * as storage from "./storage.ts";

export function exposeSharedModules(): void {
  const lecturepagesModules = {
    "core/dom.ts": dom,
    "core/site.ts": site,
    "core/storage.ts": storage,
    "demo/demo.ts": demo,
    "python/client.ts": client,
  };
  Object.assign(globalThis, { lecturepagesModules });
}
