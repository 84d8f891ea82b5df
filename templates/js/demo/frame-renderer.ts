// Renders a frame's charts, read-outs and sentence.
import type { View } from "vega";
import { queryElement, queryElements, setText } from "../core/dom.ts";
import { cacheFormulas, typesetFormulas } from "../core/math.ts";
import { loadScript, site } from "../core/site.ts";
import type { Vega } from "../entries/vega.ts";
import type { EncodedFrame, ReadoutNode } from "../python/messages.ts";
import { type ChartSource, type DemoPayload, parseTableRows } from "./frame.ts";

/** Draws intermediate tables until it has drawn `to`, or until `signal` aborts. */
export type Transition = (renderer: FrameRenderer, to: EncodedFrame, signal: AbortSignal) => void;

export class FrameRenderer {
  /** The frame that is currently rendered. */
  frame: EncodedFrame;
  private animation?: AbortController;
  private views = new Map<string, View>();
  private drawnFrames = new Map<string, EncodedFrame>();

  constructor(private root: HTMLElement, readonly payload: DemoPayload, private vega: Vega) {
    this.frame = payload.frame;
    this.payload = { ...payload, charts: { ...payload.charts } };
    cacheFormulas(root);
  }

  static async load(root: HTMLElement): Promise<FrameRenderer> {
    const requests = [
      loadScript<DemoPayload>(root.dataset.payload!),
      loadScript<Vega>(site.scripts.vega),
    ] as const;
    return new FrameRenderer(root, ...await Promise.all(requests));
  }

  /** Creates the Vega views before the first input, yielding to the event loop between charts. */
  async createViews(): Promise<void> {
    for (const panel of queryElements(this.root, "[data-chart]")) {
      await new Promise((resolve) => setTimeout(resolve));
      if (this.root.isConnected) await this.drawChart(panel, this.frame);
    }
  }

  /** With `quotesFile`, the text may come from the user's file, so it gets no new formulas. */
  async render(frame: EncodedFrame, quotesFile = false, transition?: Transition): Promise<void> {
    this.animation?.abort();
    this.animation = new AbortController();
    if (transition && !frame.charts) transition(this, frame, this.animation.signal);
    else await this.drawCharts(frame);
    if (frame.readouts !== this.frame.readouts) {
      const playing = queryElements<HTMLAudioElement>(this.root, "audio").filter((a) => !a.paused);
      patchChildren(queryElement(this.root, ".readouts"), JSON.parse(frame.readouts));
      // A new source pauses the player. The next one may interrupt it again, which rejects.
      for (const audio of playing) if (audio.isConnected) audio.play().catch(() => {});
    }
    for (const [name, nodes] of Object.entries(frame.titles ?? {})) this.renderTitle(name, nodes);
    patchChildren(queryElement(this.root, ".sentence"), frame.sentenceNodes ?? [frame.sentence]);
    this.frame = frame;
    this.root.dispatchEvent(new CustomEvent("framerender", { bubbles: true, detail: frame }));
    await typesetFormulas(queryElement(this.root, ".views"), quotesFile);
  }

  async drawCharts(frame: EncodedFrame): Promise<void> {
    for (const panel of queryElements(this.root, "[data-chart]")) {
      const name = panel.dataset.chart!;
      const isHidden = frame.hidden.includes(name);
      const hasChanged = this.getChangedTables(name, frame).length || this.hasNewSpec(name, frame);
      if (!isHidden && hasChanged) await this.drawChart(panel, frame);
      panel.hidden = isHidden;
    }
  }

  dispose(): void {
    this.animation?.abort();
    for (const view of this.views.values()) view.finalize();
  }

  private renderTitle(name: string, nodes: ReadoutNode[]): void {
    const panel = this.root.querySelector(`[data-chart="${name}"]`);
    if (!panel || String(nodes) === String(this.frame.titles?.[name])) return;
    const title = queryElement(panel, ".chart-title");
    patchChildren(title, nodes);
    queryElement(panel, "[role=img]").setAttribute("aria-label", title.textContent || name);
  }

  private replaceChart(name: string, source: ChartSource): void {
    this.views.get(name)?.finalize();
    this.views.delete(name);
    this.payload.charts[name] = source;
  }

  /** The prerendered SVG stays until the chart's first draw completes. */
  private async drawChart(panel: HTMLElement, frame: EncodedFrame): Promise<void> {
    const name = panel.dataset.chart!;
    if (this.hasNewSpec(name, frame)) this.replaceChart(name, JSON.parse(frame.charts![name]));
    const { spec, tables } = this.payload.charts[name];
    const isNew = !this.views.has(name);
    const changedTables = isNew ? tables : this.getChangedTables(name, frame);
    if (isNew) {
      const options = { renderer: "svg", container: document.createElement("div") } as const;
      this.views.set(name, new this.vega.View(this.vega.parse(spec), options));
    }
    const view = this.views.get(name)!;
    for (const table of changedTables) view.data(table, parseTableRows(frame.tables[table]));
    this.drawnFrames.set(name, frame);
    await view.runAsync();
    if (view !== this.views.get(name)) return;
    if (isNew) queryElement(panel, ".chart-graphic").replaceChildren(view.container()!);
    // js/charts adds handles, tooltips and highlighting.
    const detail = { panel, view, spec, frame };
    view.container()!.dispatchEvent(new CustomEvent("chartdraw", { bubbles: true, detail }));
  }

  getDrawnFrame(chartName: string): EncodedFrame {
    return this.drawnFrames.get(chartName) ?? this.payload.frame;
  }

  private hasNewSpec(name: string, { charts }: EncodedFrame): boolean {
    return !!charts?.[name] && charts[name] !== this.getDrawnFrame(name).charts?.[name];
  }

  private getChangedTables(name: string, frame: EncodedFrame): string[] {
    const { tables } = this.getDrawnFrame(name);
    return this.payload.charts[name].tables.filter((table) =>
      frame.tables[table] !== tables[table]
    );
  }
}

/** Updates the children of `parent` to match `descriptions`, reusing existing nodes. */
function patchChildren(parent: Element, descriptions: ReadoutNode[]): void {
  const expected = descriptions.filter((description) => description !== "");
  expected.forEach((description, index) => {
    const tag = typeof description === "string" ? "#text" : description[0];
    let node = parent.childNodes[index];
    if (node?.nodeName.toLowerCase() !== tag) {
      node = tag === "#text" ? new Text() : document.createElement(tag);
      parent.insertBefore(node, parent.childNodes[index] ?? null);
    }
    if (typeof description === "string") return setText(node, description);
    const [, attributes, children] = description, element = node as Element;
    for (const name of element.getAttributeNames()) {
      if (!attributes[name]) element.removeAttribute(name);
    }
    for (const [name, value] of Object.entries(attributes)) {
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    }
    patchChildren(element, children);
  });
  while (parent.childNodes.length > expected.length) parent.lastChild!.remove();
}
