// The dialog of one chart: its data as tables, and its downloads.
import {
  createElement,
  type Feature,
  getErrorMessage,
  queryElement,
  queryElements,
  setText,
} from "../core/dom.ts";
import type { DemoSession } from "../demo/session.ts";
import { findEnclosingDemo } from "./find-demo.ts";
import { createPngFile, createSvgFile } from "./images.ts";
import { formatCsv, getChartTables, renderTable } from "./tables.ts";
import { translate } from "../core/translation.ts";

function describeStaleData({ isBusy, status }: DemoSession): string {
  const isWaiting = isBusy && status !== "error";
  const cause = isWaiting
    ? translate("The chart is waiting for Python.")
    : translate("These settings have no result.");
  return `${cause} ${translate("This is the data of the earlier settings.")}`;
}

export const mountChartDialog: Feature = (page) => {
  for (const button of queryElements(page, ".open-data")) {
    button.onclick = () =>
      openChartDialog(queryElement(page, "dialog.chart-data"), button.closest("[data-chart]")!);
  }
};

/** Captures the images and tables together, so that the downloads agree even during a sweep. */
async function openChartDialog(dialog: HTMLDialogElement, panel: HTMLElement): Promise<void> {
  const demo = findEnclosingDemo(panel)!, name = panel.dataset.chart!;
  const title = queryElement(panel, "[role=img]").getAttribute("aria-label")!;
  const status = queryElement(dialog, "[role=status]");
  const tableContainer = queryElement(dialog, ".tables");
  const showError = (error: unknown) => setText(status, getErrorMessage(error));
  const setDownload = (extension: string, createFile?: () => Blob | Promise<Blob>) => {
    const button = queryElement<HTMLButtonElement>(dialog, `[data-save=${extension}]`);
    button.disabled = !createFile;
    button.onclick = () =>
      Promise.resolve(createFile!()).then(
        (file) => downloadFile(file, `${demo.name}-${name}.${extension}`),
        showError,
      );
  };
  const setImageDownloads = () => {
    const svg = createSvgFile(panel, title);
    setDownload("svg", () => svg);
    setDownload("png", () => createPngFile(svg));
  };

  setText(queryElement(dialog, ".dialog-title"), title);
  setText(status, translate("Loading the data…"));
  status.classList.remove("outdated");
  tableContainer.replaceChildren();
  setImageDownloads();
  setDownload("csv");
  const openId = dialog.dataset.opening = String(performance.now());
  dialog.showModal();
  const renderer = await demo.view.loadRenderer().catch(showError);
  if (!renderer || dialog.dataset.opening !== openId) return;

  const { session } = demo, subscription = new AbortController();
  const renderData = () => {
    const tables = getChartTables(renderer.payload.charts[name], renderer.frame);
    setImageDownloads();
    setDownload("csv", () => new Blob([formatCsv(tables)], { type: "text/csv" }));
    tableContainer.replaceChildren(...tables.map(renderTable));
    tableContainer.querySelector("details")?.toggleAttribute("open");
    status.classList.toggle("outdated", session.isStale);
    setText(status, session.isStale ? describeStaleData(session) : renderer.frame.sentence);
    if (!session.isStale) subscription.abort();
  };
  // Stale data is replaced once, when the frame for the current values arrives.
  session.subscribe((change) => {
    if (!dialog.open || dialog.dataset.opening !== openId) subscription.abort();
    else if (change === "status") renderData();
  }, subscription.signal);
  renderData();
}

function downloadFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  createElement("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
