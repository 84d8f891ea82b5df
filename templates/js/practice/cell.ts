// One cell on the page: its code, its buttons and its output.
import { createElement, getErrorMessage, queryElement, setText } from "../core/dom.ts";
import { translate } from "../core/translation.ts";
import type { CellConfig, Fingerprint } from "../python/messages.ts";
import { CodeField } from "./code-field.ts";
import { Drafts } from "./drafts.ts";
import { progress } from "./progress.ts";

export interface CellActions {
  run(cell: Cell): void;
  stop(): void;
  resetNamespace(): void;
}

export class Cell {
  readonly key: string;
  readonly config: CellConfig;
  readonly fingerprint: Fingerprint;
  private drafts: Drafts;
  private field: CodeField;
  private status: HTMLElement;
  private output: HTMLElement;
  /** The build's reason why the original code cannot run in a browser, or "". */
  private obstacle: string;
  /** The build's output, while that of a run replaces it. */
  private storedOutput?: Node[];
  private isBusy = false;
  private buttons: Record<"stop" | "reset" | "recover", HTMLButtonElement>;
  private progressBar = createElement("progress", { hidden: true });
  private warning = createElement("p", { className: "unsaved", role: "status" });

  constructor(private root: HTMLElement, page: string, actions: CellActions, signal: AbortSignal) {
    this.key = root.dataset.cell!;
    this.config = JSON.parse(root.dataset.config!);
    this.status = queryElement(root, ".cell-status");
    this.output = queryElement(root, "[data-cell-output]");
    this.obstacle = this.status.textContent!;
    const text = queryElement(root, ".source code").textContent!.trimEnd();
    this.fingerprint = { page, kind: "cell", id: "", text, fields: {}, answers: [], solution: "" };
    this.drafts = new Drafts(this.key, text, this.fingerprint);

    const mainButton = queryElement<HTMLButtonElement>(root, "button[name=run]");
    mainButton.onclick = () => {
      if (this.isBlocked) this.showStatus(this.obstacle, { isAlert: true });
      else if (!this.isBusy) actions.run(this);
    };
    this.field = new CodeField({
      root,
      drafts: this.drafts,
      mainButton,
      instruction: translate("{tab} indents. {escape} leaves the editor. {enter} runs."),
      signal,
      onError: (error) => this.showStatus(getErrorMessage(error), { isAlert: true }),
    });
    const createButton = (name: string, label: string, onclick: () => void) =>
      createElement("button", { type: "button", name, hidden: true, onclick }, label);
    this.buttons = {
      stop: createButton("stop", translate("Stop"), () => actions.stop()),
      reset: createButton("reset", translate("Reset"), () => {
        actions.resetNamespace();
        this.reset();
      }),
      recover: createButton(
        "recover",
        translate("Bring back my code"),
        () => this.drafts.restoreArchived(),
      ),
    };
    this.progressBar.ariaLabel = translate("Loading Python");
    this.status.before(...Object.values(this.buttons), this.progressBar);
    this.status.parentElement!.after(this.warning);
    mainButton.disabled = queryElement<HTMLButtonElement>(root, "[name=edit]").disabled = false;
    progress.watch(signal, () => this.render());
  }

  get code(): string {
    return this.field.code;
  }

  /** An edit may remove the obstacle, so edited code is always tried. */
  private get isBlocked(): boolean {
    return !!this.obstacle && this.code === this.drafts.starter;
  }

  setBusy(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.root.ariaBusy = isBusy ? "true" : null;
    this.render();
  }

  /** `fraction` is that of a download. */
  showStatus(text: string, { isAlert = false, fraction = null as number | null } = {}): void {
    setText(this.status, text);
    this.status.toggleAttribute("data-alert", isAlert);
    Object.assign(this.progressBar, { hidden: fraction === null, value: fraction ?? 0 });
  }

  /** `isRequested` is false for a cell that only ran because another needs it. */
  showOutput(nodes: Node[], isRequested: boolean): void {
    this.storedOutput ??= [...this.output.childNodes];
    // A caption may be the target of links, so it stays.
    const captions = [...this.output.querySelectorAll("figcaption")];
    this.output.replaceChildren(...nodes, ...captions.map((caption) => caption.cloneNode(true)));
    if (isRequested) this.output.closest(".cell > details")?.setAttribute("open", "");
    this.render();
  }

  private reset(): void {
    if (this.code !== this.drafts.starter) this.drafts.resetToStarter();
    if (this.storedOutput) this.output.replaceChildren(...this.storedOutput);
    this.storedOutput = undefined;
    this.showStatus(this.obstacle);
    this.render();
  }

  private render(): void {
    this.field.showDraft();
    const { buttons, drafts, field, isBlocked } = this, isEdited = this.code !== drafts.starter;
    if (isBlocked !== this.root.hasAttribute("data-blocked")) {
      this.root.toggleAttribute("data-blocked", isBlocked);
      this.showStatus(isBlocked ? this.obstacle : "");
    }
    field.setButtonVisible(buttons.stop, this.isBusy);
    field.setButtonVisible(buttons.reset, isEdited || !!this.storedOutput);
    field.setButtonVisible(buttons.recover, drafts.archived.length > 0);
    setText(this.warning, progress.getWarning(this.key));
  }
}
