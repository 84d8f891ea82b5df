// The entry point of every page.
import { mountDiagrams } from "../content/diagrams.ts";
import { mountTabs } from "../content/tabs.ts";
import { mountVideoEmbeds } from "../content/video-embeds.ts";
import type { Feature } from "../core/dom.ts";
import { startNavigation } from "../core/navigation.ts";
import { exposeSharedModules } from "../core/shared-modules.ts";
import { mountThemeSwitch } from "../core/theme.ts";
import { mountDemos } from "../demo/demo.ts";
import { mountPractice } from "../practice/loader.ts";
import { SHARE_FEATURES } from "../share/features.ts";
import { SHELL_FEATURES } from "../shell/features.ts";
import { mountPresentation } from "../slides/presentation.ts";
import { mountSteps } from "../steps/loader.ts";

const FEATURES: Feature[] = [
  mountDemos,
  mountPractice,
  mountSteps,
  ...SHARE_FEATURES,
  ...SHELL_FEATURES,
  mountTabs,
  mountDiagrams,
  mountVideoEmbeds,
  mountThemeSwitch,
  mountPresentation,
];

exposeSharedModules();
startNavigation((page, signal) => FEATURES.forEach((feature) => feature(page, signal)));
// Unless the practice script is still loading.
const { dataset } = document.documentElement;
if (dataset.script !== "loading") dataset.script = "running";
