// The code of an exercise or a cell: a listing that becomes an editor, and its saved drafts.
import { createElement, queryElement } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import { translate } from "../core/translation.ts";
import type { CreateEditor, Editor } from "../entries/editor.ts";
import type { Drafts } from "./drafts.ts";

interface Options {
  /** It holds `.source` and the button named `edit`. */
  root: HTMLElement;
  drafts: Drafts;
  /** Ctrl+Enter clicks it, and Esc focuses it. */
  mainButton: HTMLButtonElement;
  /** Explains the keys, which it names as {tab}, {escape} and {enter}. */
  instruction: string;
  signal: AbortSignal;
  onError(error: unknown): void;
}

const KEYS: Record<string, string> = { tab: "Tab", escape: "Esc", enter: "Ctrl+Enter" };
let toolbarCount = 0;

export class CodeField {
  /** The code that is shown. */
  code: string;
  private editor?: Editor;
  private source: HTMLElement;
  private editButton: HTMLButtonElement;

  constructor(private options: Options) {
    this.code = options.drafts.starter;
    this.source = queryElement(options.root, ".source");
    this.editButton = queryElement(options.root, "button[name=edit]");
    this.editButton.onclick = () => this.loadEditor();
    const listing = queryElement(this.source, "pre");
    listing.onclick = ({ clientY }) => {
      if (getSelection()?.type === "Range") return; // The student is copying it.
      const { top, height } = queryElement(listing, "code").getBoundingClientRect();
      this.loadEditor(
        Math.max(1, Math.ceil((clientY - top) / height * this.code.split("\n").length)),
      );
    };
  }

  /** Shows the saved draft. Returns whether a reset, a merge or another tab had replaced it. */
  showDraft(): boolean {
    const { code } = this.options.drafts;
    if (code === this.code) return false;
    this.code = code;
    if (this.editor) this.editor.replaceCode(code);
    else queryElement(this.source, "code").textContent = code;
    return true;
  }

  /** Hiding the focused button moves the focus to the main one. */
  setButtonVisible(button: HTMLButtonElement, isVisible: boolean): void {
    if (!isVisible && button === document.activeElement) this.options.mainButton.focus();
    button.hidden = !isVisible;
  }

  private async loadEditor(line = Infinity): Promise<void> {
    const button = this.editButton, label = button.dataset.label ??= button.textContent!;
    button.textContent = translate("Loading the editor…");
    try {
      const createEditor = await loadScript<CreateEditor>(site.scripts.editor);
      if (!this.editor && !this.options.signal.aborted) this.mountEditor(createEditor, line);
    } catch (error) {
      this.options.onError(error);
    }
    button.textContent = label;
  }

  private mountEditor(createEditor: CreateEditor, line: number): void {
    const { drafts, mainButton, signal } = this.options;
    const instructionId = `editor-keys-${++toolbarCount}`;
    this.source.closest(".cell-input")?.setAttribute("open", "");
    this.source.replaceChildren();
    this.source.classList.add("code");
    const editor = this.editor = createEditor({
      parent: this.source,
      code: this.code,
      label: translate("Your Python code"),
      describedBy: instructionId,
      onChange: (code) => drafts.code = this.code = code,
      onSubmit: () => mainButton.click(),
      onLeave: () => mainButton.focus(),
    });
    this.source.after(createToolbar(editor, this.options.instruction, instructionId));
    signal.addEventListener("abort", editor.destroy);
    editor.moveCursorToLine(line);
    editor.focus();
    this.setButtonVisible(this.editButton, false);
  }
}

function createToolbar(editor: Editor, instruction: string, instructionId: string): HTMLElement {
  const labels = {
    indent: translate("Indent"),
    unindent: translate("Unindent"),
    undo: translate("Undo"),
  };
  const buttons = (["indent", "unindent", "undo"] as const).map((name) =>
    createElement("button", {
      type: "button",
      name,
      onclick: () => editor[name](),
      // An on-screen keyboard would close if the button took the focus.
      onmousedown: (event) => event.preventDefault(),
    }, labels[name])
  );
  const parts = instruction.split(/\{(\w+)\}/)
    .map((part, index) => index % 2 ? createElement("kbd", {}, KEYS[part]) : part);
  return createElement(
    "div",
    { className: "editor-toolbar" },
    ...buttons,
    createElement("span", { className: "instruction", id: instructionId }, ...parts),
  );
}
