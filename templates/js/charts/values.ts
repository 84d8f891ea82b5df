// The text of a mark's tooltip: its `tooltip` channel, or else its value on each axis and legend.
import {
  type DrawnChart,
  type GroupSpec,
  iterMarks,
  type SceneItem,
  type SceneMark,
} from "./chart.ts";

/** In the JSON of an encoding: `{scale, field}`, or the expression that the build makes of it. */
const SCALED_FIELD = /"scale":"(\w+)","field":"([^"]+)"|scale\(\\"(\w+)\\", datum\[\\"(.+?)\\"\]/;
const LEGEND_CHANNELS = ["fill", "stroke", "shape", "size"];
const SIGNIFICANT_DIGITS = 3;

const listGroups = (group: GroupSpec): GroupSpec[] => [
  group,
  ...(group.marks ?? []).flatMap(listGroups),
];

function formatValue(value: unknown, format = ""): string {
  if (typeof value !== "number") return String(value ?? "");
  const isPercent = format.endsWith("%"), number = isPercent ? 100 * value : value;
  const isLarge = Math.abs(number) >= 10 ** SIGNIFICANT_DIGITS;
  const rounded = isLarge ? Math.round(number) : Number(number.toPrecision(SIGNIFICANT_DIGITS));
  return String(rounded).replace(/^-/, "−") + (isPercent ? "%" : "");
}

const joinLabel = (title: unknown, text: string) => title ? `${title}: ${text}` : text;

export function describeItem(chart: DrawnChart, mark: SceneMark, item: SceneItem): string[] {
  const { tooltip, datum } = item;
  if (tooltip) {
    if (typeof tooltip !== "object") return formatValue(tooltip).split("\n");
    return Object.entries(tooltip).map(([title, value]) => joinLabel(title, formatValue(value)));
  }
  const groups = listGroups(chart.spec);
  const encoding = groups.find(({ name }) => name === mark.name)?.encode?.update ?? {};
  const readChannel = (channel: string) => {
    const match = SCALED_FIELD.exec(JSON.stringify(encoding[channel] ?? ""));
    return match ? [{ scale: match[1] ?? match[3], value: datum[match[2] ?? match[4]] }] : [];
  };
  const lines = typeof datum.label === "string" ? [datum.label] : [];
  for (const name of ["x", "y"]) {
    const ends = [name, `${name}c`, `${name}2`].flatMap(readChannel);
    const axes = groups.flatMap(({ axes = [] }) => axes).filter((a) => a.scale === ends[0]?.scale);
    const axis = axes.find(({ title }) => title), values = ends.map(({ value }) => value);
    // A bar or an area that starts at 0 has one value.
    const texts = (values.length > 1 && values.some(Boolean) ? values.filter(Boolean) : values)
      .map((value) =>
        findTickLabel(chart, ends[0].scale, value) ?? (axis ? formatValue(value, axis.format) : "")
      );
    if (texts[0]) lines.push(joinLabel(axis?.title, [...new Set(texts)].join(" … ")));
  }
  const legends = groups.flatMap(({ legends = [] }) => legends);
  for (const channel of LEGEND_CHANNELS) {
    for (const { scale, value } of readChannel(channel)) {
      const legend = legends.find((legend) => Object.values(legend).includes(scale));
      if (legend) lines.push(joinLabel(legend.title, formatValue(value)));
    }
  }
  return [...new Set(lines)].filter(Boolean);
}

/** The label of the tick at `value`, if it is a word rather than a number. */
function findTickLabel({ view }: DrawnChart, scale: string, value: unknown): string | undefined {
  for (const [mark] of iterMarks(view)) {
    if (mark.role !== "axis-label" || mark.group.datum.scale !== scale) continue;
    const text = mark.items.find(({ datum }) => datum.value === value)?.text;
    if (/\p{L}{2}/u.test(String(text ?? ""))) return String(text);
  }
}
