// Closes any modal dialog on a click outside it.
import type { Feature } from "../core/dom.ts";

export const mountDialogDismissal: Feature = (page, signal) => {
  // A text selection that is dragged out of the dialog also ends in a click on the backdrop.
  let isPressedOnBackdrop = false;
  page.addEventListener("pointerdown", (event) => isPressedOnBackdrop = isOnBackdrop(event), {
    signal,
  });
  page.addEventListener("click", (event) => {
    if (isPressedOnBackdrop && isOnBackdrop(event)) (event.target as HTMLDialogElement).close();
  }, { signal });
};

function isOnBackdrop({ target, clientX, clientY }: MouseEvent): boolean {
  if (!(target instanceof HTMLDialogElement)) return false;
  const { left, right, top, bottom } = target.getBoundingClientRect();
  return clientX < left || clientX > right || clientY < top || clientY > bottom;
}
