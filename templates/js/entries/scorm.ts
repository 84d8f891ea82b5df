// The script of a SCORM package's launch page. It holds the session while pages load in its frame.
import { queryElement, setText } from "../core/dom.ts";
import { restoreStorage } from "../core/storage.ts";
import { createAnonymousLearner, isRestorable } from "../practice/namespaces.ts";
import type { Progress } from "../practice/store.ts";
import { Lms } from "../scorm/lms.ts";
import { type CourseTasks, ScormReport } from "../scorm/report.ts";
import { parseSuspendData } from "../scorm/suspend-data.ts";
import { ProgressSynchronizer } from "../scorm/synchronizer.ts";
import { translate } from "../core/translation.ts";

const NO_LMS_MESSAGE = translate(
  "Your marks are not being sent. Open this activity again from your course's page, in this browser, to restore your answers and send them.",
);
const SEND_FAILED_MESSAGE = translate(
  "Your marks are not being sent. This page keeps trying. If this message stays, open the activity again in this browser.",
);
/** A commit blocks the main thread, so sends are debounced. */
const DELAY_MS = { done: 300, other: 3000, retry: 30_000 };
const PROBE_TIMEOUT_MS = 15_000;

const course: CourseTasks & { pages: string[] } = JSON.parse(
  queryElement(document, "#course").textContent!,
);
const frame = queryElement<HTMLIFrameElement>(document, "iframe");
const notice = queryElement(document, "[role=alert]");
const lms = Lms.open(), report = lms && ScormReport.read(lms, course);
const studentId = lms?.get("cmi.core.student_id"), anonymousId = createAnonymousLearner();
const synchronizer = new ProgressSynchronizer(report?.record ?? parseSuspendData(""), handleChange);
let timer: ReturnType<typeof setTimeout> | undefined;
let pendingReason: keyof typeof DELAY_MS | undefined;
let sendCount = 0;
let isFinished = false;

function handleChange(isNewlyDone: boolean): void {
  report?.updateScore();
  if (isNewlyDone) scheduleSend("done");
  else if (!pendingReason || pendingReason === "other") scheduleSend("other");
}

function scheduleSend(reason: keyof typeof DELAY_MS): void {
  clearTimeout(timer);
  pendingReason = reason;
  timer = setTimeout(sendReport, DELAY_MS[reason]);
}

async function sendReport(): Promise<void> {
  if (!report || isFinished) return;
  const update = report.readUpdate();
  if (update) synchronizer.mergeUpdate(update);
  clearTimeout(timer);
  pendingReason = undefined;
  const sendNumber = ++sendCount;
  // A player that posts asynchronously always returns "true", so the server is probed.
  const isStored = report.send() && await isServerReachable();
  if (sendNumber !== sendCount) return;
  setText(notice, isStored ? "" : SEND_FAILED_MESSAGE);
  if (isStored) report.confirm();
  else if (!pendingReason) scheduleSend("retry");
}

/** Any HTTP response counts. */
function isServerReachable(): Promise<boolean> {
  if (location.protocol === "file:") return Promise.resolve(true);
  // Chrome 99 has no AbortSignal.timeout.
  const controller = new AbortController(), { signal } = controller;
  setTimeout(() => controller.abort(), PROBE_TIMEOUT_MS);
  return fetch(location.href, { method: "HEAD", cache: "no-store", redirect: "manual", signal })
    .then(() => true, () => false);
}

/** Each page of the package calls this: see templates/scorm-page.html. */
function joinLaunch(progress: Progress, page: Document): void {
  if (studentId) progress.setLearner(studentId);
  else progress.setFallbackLearner(anonymousId);
  synchronizer.attach(progress);
  const updateLocation = () => {
    const path = queryElement(page, "#page").dataset.path!;
    if (!report || report.location === path || !course.pages.includes(path)) return;
    report.location = path;
    handleChange(false);
  };
  page.addEventListener("swup:page:view", updateLocation);
  updateLocation();
}

Object.assign(globalThis, { joinLaunch });
const sendPendingReport = () => pendingReason && sendReport();
// A phone may close a hidden tab without another event.
document.addEventListener("visibilitychange", () => document.hidden && sendPendingReport());
addEventListener("online", sendPendingReport);
// Without the Navigation API a reload is undetectable, so it finishes the session.
let isReloading = false;
Reflect.get(globalThis, "navigation")?.addEventListener("navigate", (event: Event) => {
  isReloading = Reflect.get(event, "navigationType") === "reload";
});
addEventListener("pagehide", () => {
  sendPendingReport();
  if (!isFinished && !isReloading) lms?.finish();
  isFinished = true;
  frame.remove(); // The back/forward cache may restore this page for another student.
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const startPage = course.pages.find((path) => path === report?.location) ?? "index.html";
// Local work must be restored before it is merged with the LMS's record.
restoreStorage(isRestorable).then(() => {
  frame.src = startPage.split("/").map(encodeURIComponent).join("/");
});
if (report) sendReport();
else {
  setText(notice, NO_LMS_MESSAGE);
  // Moodle treats a finish with no status as a completion.
  if (lms?.get("cmi.core.lesson_status") === "not attempted") {
    lms.commit({ "cmi.core.lesson_status": "incomplete" });
  }
}
