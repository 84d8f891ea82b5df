// Injected by `serve`. Reloads the page after a successful build, and shows the errors of a failed
// one.
import { createElement, setText } from "../core/dom.ts";

const POLL_INTERVAL_MS = 150;
const { status: statusUrl, version, prefix } = document.currentScript!.dataset;
const errorPanel = createElement("pre", {
  id: "build-errors",
  role: "alert",
  hidden: true,
  tabIndex: 0,
});
errorPanel.style.cssText =
  `position: fixed; inset: auto 0 0; z-index: 99; max-height: 50vh; margin: 0;
  padding: 1rem; overflow: auto; white-space: pre-wrap; font: 15px/1.5 monospace;
  background: #fff1f2; color: #1c2128; border-top: 4px solid #c0233b`;
document.body.append(errorPanel);

/** The browser restores the scroll position, and the demos' state is in the URL. */
function reloadPage(newPrefix: string): void {
  const path = decodeURIComponent(location.pathname), url = new URL(location.href);
  if (newPrefix !== prefix && path.startsWith(prefix!)) {
    url.pathname = (newPrefix + path.slice(prefix!.length)).replaceAll("%", "%25");
    history.replaceState(history.state, "", url);
  }
  location.reload();
}

async function pollStatus(): Promise<void> {
  const build = await fetch(statusUrl!).then((response) => response.json()).catch(() => undefined);
  if (build && build.version !== version) return reloadPage(build.prefix);
  if (build) {
    errorPanel.hidden = !build.error;
    setText(errorPanel, build.error);
  }
  setTimeout(pollStatus, build ? POLL_INTERVAL_MS : 10 * POLL_INTERVAL_MS);
}
pollStatus();
