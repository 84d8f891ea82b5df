// Maps keys to slide commands, except for the keys that the focused control handles.

export type Command =
  | "next"
  | "previous"
  | "first"
  | "last"
  | "answer"
  | "demo"
  | "qr"
  | "full"
  | "help"
  | "presenter"
  | "leave";

const REMOTE_KEYS: Record<string, Command> = { PageDown: "next", PageUp: "previous" };
const NAVIGATION_KEYS: Record<string, Command> = {
  ArrowRight: "next",
  ArrowDown: "next",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  Home: "first",
  End: "last",
};
const SHORTCUT_KEYS: Record<string, Command> = {
  a: "answer",
  d: "demo",
  q: "qr",
  f: "full",
  p: "presenter",
  "?": "help",
};

export function isTextInput(target: HTMLElement): boolean {
  return target.isContentEditable ||
    target.matches("textarea, select, input:not([type=range], [type=radio], [type=checkbox])");
}

export function getKeyCommand(event: KeyboardEvent): Command | undefined {
  const { key } = event, target = event.target as HTMLElement;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (key in REMOTE_KEYS) return REMOTE_KEYS[key];
  if (isTextInput(target)) return;
  if (key === "Escape") return "leave";
  if (key === " " && !target.matches("input, button, summary")) {
    return event.shiftKey ? "previous" : "next";
  }
  if (
    target.matches("[type=range], [type=radio], [role=slider], .handle") && key in NAVIGATION_KEYS
  ) return;
  return NAVIGATION_KEYS[key] ?? SHORTCUT_KEYS[key.toLowerCase()];
}
