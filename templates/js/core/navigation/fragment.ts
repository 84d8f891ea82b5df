// The URL fragment: an optional anchor, then demo state, as in `#costs&roc.threshold=0.6`.
import { queryElements } from "../dom.ts";

export function splitFragment(): { anchor: string; parameters: string[] } {
  const parts = location.hash.slice(1).split("&").filter(Boolean);
  return {
    anchor: parts.filter((part) => !part.includes("=")).join("&"),
    parameters: parts.filter((part) => part.includes("=")),
  };
}

/** The element that the anchor names, or else the first demo that has state in the fragment. */
export function findFragmentTarget(): HTMLElement | undefined {
  const { anchor, parameters } = splitFragment();
  const keys = [...new URLSearchParams(parameters.join("&")).keys()];
  const hasState = ({ dataset }: HTMLElement) =>
    keys.some((key) => "alone" in dataset || key.startsWith(`${dataset.instance}.`));
  const demo = queryElements(document, "[data-demo]").find(hasState);
  // A demo's last step shows the most of that state.
  const steps = queryElements(document, "[data-story]:not(.dock) [data-step]").filter((step) =>
    step.closest<HTMLElement>("[data-story]")!.dataset.story === demo?.dataset.instance
  );
  return document.getElementById(anchor) ?? document.getElementById(decodeAnchor(anchor)) ??
    steps.at(-1) ?? demo;
}

function decodeAnchor(anchor: string): string {
  try {
    return decodeURIComponent(anchor);
  } catch {
    return anchor;
  }
}
