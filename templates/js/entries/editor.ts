// The code editor, loaded when a student first starts to edit.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  indentWithTab,
  isolateHistory,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

interface EditorOptions {
  parent: HTMLElement;
  code: string;
  label: string;
  describedBy: string;
  onChange(code: string): void;
  onSubmit(): void;
  onLeave(): void;
}

/** Pygments' classes, so that one stylesheet colours both. */
const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.string, class: "s" },
  { tag: tags.comment, class: "c" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
  { tag: tags.number, class: "mi" },
]);

function createEditor(options: EditorOptions) {
  const { parent, code, label, describedBy, onChange, onSubmit, onLeave } = options;
  const bindKey = (key: string, action: () => void) => ({ key, run: () => (action(), true) });
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      pythonLanguage,
      syntaxHighlighting(HIGHLIGHT_STYLE),
      indentUnit.of("    "),
      indentOnInput(),
      lineNumbers(),
      history(),
      keymap.of([
        bindKey("Escape", onLeave),
        bindKey("Ctrl-Enter", onSubmit),
        bindKey("Mod-Enter", onSubmit),
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": label,
        "aria-describedby": describedBy,
        tabindex: "0",
      }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onChange(update.state.doc.toString());
      }),
    ],
  });
  // Typing must not trigger the page's keyboard shortcuts.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    indent: () => indentMore(view),
    unindent: () => indentLess(view),
    undo: () => undo(view),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
    /** A single undo step. */
    replaceCode: (insert: string) =>
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert },
        annotations: isolateHistory.of("full"),
      }),
    moveCursorToLine: (line: number) => {
      const { doc } = view.state;
      view.dispatch({ selection: { anchor: doc.line(Math.min(line, doc.lines)).to } });
    },
  };
}

export type CreateEditor = typeof createEditor;
export type Editor = ReturnType<CreateEditor>;
Object.assign(document.currentScript!, { payload: createEditor });
