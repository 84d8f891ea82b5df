import type { Feature } from "../core/dom.ts";
import { mountChartDialog } from "./chart-dialog.ts";
import { mountEmbedView } from "./embed.ts";
import { mountPythonCheck } from "./python-check.ts";
import { mountShareDialog } from "./share-dialog.ts";

export const SHARE_FEATURES: Feature[] = [
  mountShareDialog,
  mountChartDialog,
  mountEmbedView,
  mountPythonCheck,
];
