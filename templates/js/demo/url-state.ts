// A demo's state in the URL: `#name=value` on its own page, `#demo.name=value` elsewhere.
import { replaceUrl } from "../core/dom.ts";
import { splitFragment } from "../core/navigation/fragment.ts";
import { getStateId, isUrlRendered, onEntryChange } from "../core/navigation/history.ts";
import type { ControlValues } from "../python/messages.ts";
import type { DemoSession } from "./session.ts";

/** Safari refuses more than 100 history updates in 30 seconds. */
const THROTTLE_MS = 350;

export function serializeUrlState(values: ControlValues, prefix = ""): string {
  return String(
    new URLSearchParams(Object.entries(values).map(([name, value]) => [prefix + name, value])),
  );
}

export class UrlState {
  /** The anchor that an edit writes: the id of the current step, if the demo has steps. */
  anchor = "";
  private names: string[];
  private timer?: ReturnType<typeof setTimeout>;
  private isDirty = false;
  /** After an edit, the URL should target the demo instead of an earlier anchor. */
  private dropsAnchor = false;
  private stateId = getStateId();
  /** The values when each history state was left, which its throttled URL may have missed. */
  private savedValues = new Map<string, ControlValues>();

  constructor(private session: DemoSession, readonly prefix: string, signal: AbortSignal) {
    this.names = Object.keys(session.linkableValues);
    const values = this.readUrl();
    if (values) session.reset(values);
    session.subscribe((change) => {
      if (change === "input") this.dropsAnchor = true;
      if (change !== "values" || !session.isModified) return;
      this.isDirty = true;
      if (this.timer === undefined) this.writeUrl();
    }, signal);
    onEntryChange((isTraversal) => this.handleEntryChange(isTraversal), signal);
    signal.addEventListener("abort", () => clearTimeout(this.timer));
    // A click may leave the page, and Back must find the last state.
    addEventListener("click", () => this.writeUrl(), { capture: true, signal });
  }

  readUrl(): ControlValues | undefined {
    const parameters = new URLSearchParams(splitFragment().parameters.join("&"));
    const entries = this.names.filter((name) => parameters.has(this.prefix + name))
      .map((name) => [name, parameters.get(this.prefix + name)!]);
    return entries.length ? Object.fromEntries(entries) : undefined;
  }

  private handleEntryChange(isTraversal: boolean): void {
    const { session } = this;
    // The URL must stay as it is until the browser and the other demos have read it.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.writeUrl());
    this.dropsAnchor = false;
    if (this.stateId !== getStateId()) {
      if (session.isModified) this.savedValues.set(this.stateId, session.linkableValues);
      this.stateId = getStateId();
      const values = this.savedValues.get(this.stateId) ?? this.readUrl();
      // Forward could not reopen a user's file, so Back leaves it open.
      if (isTraversal ? !session.hasOpenFile : values) session.reset(values ?? {}, !!values);
    }
    this.isDirty = session.isModified;
  }

  private writeUrl(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.isDirty || !isUrlRendered()) return;
    const { anchor, parameters } = splitFragment();
    const demoKeys = new Set(this.names.map((name) => this.prefix + name));
    const otherParameters = parameters.filter((part) =>
      !demoKeys.has([...new URLSearchParams(part)][0][0])
    );
    const state = serializeUrlState(this.session.linkableValues, this.prefix);
    const url = new URL(location.href);
    url.hash = [this.dropsAnchor ? this.anchor : anchor, ...otherParameters, state].filter(Boolean)
      .join(
        "&",
      );
    if (url.href !== location.href) replaceUrl(url);
    this.isDirty = this.dropsAnchor = false;
    this.timer = setTimeout(() => this.writeUrl(), THROTTLE_MS);
  }
}
