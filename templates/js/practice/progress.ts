// The page's `Progress` singleton, synchronized with other tabs and with the host.
import { isSingleFile, rootUrl, site } from "../core/site.ts";
import { getCoursePath } from "./namespaces.ts";
import { Progress } from "./store.ts";

const course = site.id || getCoursePath(isSingleFile ? new URL(location.href) : rootUrl);
export const progress = new Progress(course, site.id || site.title);

addEventListener("storage", ({ key }) => {
  if (key === null) progress.restore(); // The host has cleared it.
  else if (key.startsWith("lecturepages:")) progress.notify();
});
// A frozen tab receives no storage events.
document.addEventListener("visibilitychange", () => document.hidden || progress.restore());

// A SCORM package must name the learner before anything saved is shown.
dispatchEvent(new CustomEvent("lecturepages:progress", { detail: progress }));
progress.importLinkedWork();
/** Until this settles, a task may look empty though it has saved work. */
export const progressRestored = progress.restore();
