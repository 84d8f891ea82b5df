// Loads the editor of a `Points` control. Until then, the page's HTML shows the points.
import { queryElement } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import type { PointEditor } from "../entries/points.ts";
import type { ControlBinder } from "./controls.ts";

export const bindPoints: ControlBinder = (control, name, host) => {
  const input = queryElement<HTMLInputElement>(control, "[type=hidden]");
  let editor: PointEditor | undefined;
  const loadEditor = async () => {
    const Editor = await loadScript<typeof PointEditor>(site.scripts.points).catch(() => undefined);
    if (!Editor || editor || host.signal.aborted) return;
    editor = new Editor(control, name, host);
    editor.render(host.session.values[name]);
  };
  loadEditor();
  // A failed download is retried when the demo recovers from the lost connection.
  host.session.subscribe((change) => void (change === "status" && !editor && loadEditor()));
  input.oninput = input.onchange = () => host.set({ [name]: input.value });
  return (value) => {
    input.value = value;
    editor?.render(value);
  };
};
