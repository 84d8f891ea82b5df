// A chart's data, as HTML tables and as CSV.
import { createElement } from "../core/dom.ts";
import { type ChartSource, parseTableRows } from "../demo/frame.ts";
import type { EncodedFrame } from "../python/messages.ts";
import { translate } from "../core/translation.ts";

type Row = Record<string, unknown>;
type Tables = [name: string, rows: Row[]][];

/** The frame's tables that `chart` plots and the inline data of its spec, longest first. */
export function getChartTables(chart: ChartSource, frame: EncodedFrame): Tables {
  const frameTables: Tables = chart.drawn.map((name) => [name, parseTableRows(frame.tables[name])]);
  const inlineTables: Tables = (chart.spec.data ?? [])
    .flatMap((data) => "values" in data && Array.isArray(data.values) ? [data.values as Row[]] : [])
    .map((rows, index) => [`fixed ${index + 1}`, rows]);
  const nonEmptyTables = [...frameTables, ...inlineTables].filter(([, rows]) =>
    getColumnNames(rows).length
  );
  return nonEmptyTables.sort(([, a], [, b]) => b.length - a.length);
}

const getColumnNames = (rows: Row[]) => [...new Set(rows.flatMap(Object.keys))];

/** Collapsed and rendered lazily, since a table may have thousands of rows. */
export function renderTable([name, rows]: Tables[number]): HTMLElement {
  const columns = getColumnNames(rows), label = name.replaceAll("_", " ");
  const head = createElement(
    "tr",
    {},
    ...columns.map((text) => createElement("th", { scope: "col" }, text)),
  );
  const body = createElement("tbody");
  const table = createElement(
    "table",
    { ariaLabel: label },
    createElement("thead", {}, head),
    body,
  );
  const summary = createElement(
    "summary",
    {},
    rows[1]
      ? translate("{label} ({count} rows)", { label, count: rows.length })
      : translate("{label} (1 row)", { label }),
  );
  const region = createElement(
    "div",
    { className: "scroll-container", tabIndex: 0, role: "group" },
    table,
  );
  region.ariaLabel = label;
  const renderRows = () => {
    for (const row of body.rows.length ? [] : rows) {
      body.append(
        createElement(
          "tr",
          {},
          ...columns.map((column) => createElement("td", {}, `${row[column] ?? ""}`)),
        ),
      );
    }
  };
  return createElement("details", { ontoggle: renderRows }, summary, region);
}

/** All tables in one sheet, whose first column names each row's table. */
export function formatCsv(tables: Tables): string {
  const columns = getColumnNames(tables.flatMap(([, rows]) => rows));
  const lines = tables.flatMap(([name, rows]) =>
    rows.map((row) => [name, ...columns.map((column) => row[column])])
  );
  // Without the byte order mark, Excel misreads Greek and Chinese.
  return "\ufeff" +
    [["table", ...columns], ...lines].map((line) => `${line.map(formatCsvCell)}\r\n`).join("");
}

/** Prevents CSV injection: text that starts like a formula gets a leading apostrophe. */
function formatCsvCell(value: unknown): string {
  if (typeof value !== "string") return `${value ?? ""}`;
  const text = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
