// Vega is a separate entry point, so that it does not delay the page script.
import { parse, View } from "vega";
import { startChartInteraction } from "../charts/interaction.ts";

startChartInteraction();

const vega = { parse, View };
export type Vega = typeof vega;
Object.assign(document.currentScript!, { payload: vega });
