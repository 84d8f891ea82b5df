// Pointing and dragging on charts. It is bundled with Vega, and follows the renderer's events.
import type { DrawnChart } from "./chart.ts";
import { linkMarks, makeTermsFocusable, startLinking } from "./linking.ts";
import { renderSliderHandles } from "./slider-handles.ts";
import { registerChart, startTooltips } from "./tooltip.ts";

export function startChartInteraction(): void {
  const seenPanels = new WeakSet<HTMLElement>();
  startLinking();
  startTooltips();
  document.addEventListener("chartdraw", (event) => {
    const chart = (event as CustomEvent<DrawnChart>).detail;
    if (!seenPanels.has(chart.panel)) makeTermsFocusable();
    seenPanels.add(chart.panel);
    registerChart(chart);
    linkMarks(chart);
    renderSliderHandles(chart);
  });
}
