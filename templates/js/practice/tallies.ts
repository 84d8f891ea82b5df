// Renders progress on each task and on the contents page, which also has the reset button.
import { type Feature, queryElement, queryElements, setText } from "../core/dom.ts";
import { isStorageWritable } from "../core/storage.ts";
import { progress } from "./progress.ts";
import { NOT_SAVING_MESSAGE } from "./store.ts";
import { translate } from "../core/translation.ts";

const REVOKED_MESSAGE = translate(
  "This task has changed since you did it. Check your answer again.",
);

/** Updates each `[data-task]` element's completion mark and storage warning. */
export const mountTaskStatus: Feature = (page, signal) =>
  progress.watch(signal, () => {
    for (const root of queryElements(page, "[data-task]")) {
      const task = root.dataset.task!, { done, revoked } = progress.get(task);
      root.toggleAttribute("data-done", done);
      queryElement(root, ".completion-badge").hidden = !done;
      setText(
        queryElement(root, ".unsaved"),
        progress.getWarning(task) || (revoked && !done ? REVOKED_MESSAGE : ""),
      );
    }
  });

export const mountTallies: Feature = (page, signal) => {
  progress.watch(signal, () => {
    for (const tally of queryElements(page, "[data-tasks]")) {
      const tasks = tally.dataset.tasks!.trim().split(/\s+/), done = progress.countDone(tasks);
      queryElement<HTMLProgressElement>(tally, "progress").value = done;
      const countText = translate("{done} of {count} done", { done, count: tasks.length });
      setText(queryElement(tally, "span"), done === tasks.length ? `✓ ${countText}` : countText);
    }
    for (const ring of queryElements(page, "[data-page-tasks]")) {
      const tasks = ring.dataset.pageTasks!.split(" "), done = progress.countDone(tasks);
      ring.title = translate("{done} of {count} done", { done, count: tasks.length });
      ring.setAttribute("aria-label", ring.title);
      ring.style.setProperty("--fraction", String(done / tasks.length));
      ring.toggleAttribute("data-complete", done === tasks.length);
    }
  });
  for (const panel of queryElements(page, ".course-progress")) {
    const [openButton, confirmButton, cancelButton] = queryElements(panel, "button");
    // Browsers block confirm() in some frames.
    const setConfirmationVisible = (isVisible: boolean) => {
      openButton.hidden = isVisible;
      queryElement(panel, ".confirm").hidden = !isVisible;
      (isVisible ? cancelButton : openButton).focus();
    };
    openButton.onclick = () => setConfirmationVisible(true);
    cancelButton.onclick = () => setConfirmationVisible(false);
    confirmButton.onclick = () => {
      progress.reset();
      dispatchEvent(new Event("lecturepages:reset"));
      setConfirmationVisible(false);
    };
    setText(queryElement(panel, ".unsaved"), isStorageWritable() ? "" : NOT_SAVING_MESSAGE);
  }
};
