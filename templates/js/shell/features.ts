// The features of the reading shell: everything around a page's own content.
import type { Feature } from "../core/dom.ts";
import { mountSearch } from "../core/search.ts";
import { mountDialogDismissal } from "./dialogs.ts";
import { mountMenu, mountOutline } from "./menu.ts";
import { mountPopovers } from "./popover.ts";
import { mountReadingHistory } from "./reading-history.ts";

export const SHELL_FEATURES: Feature[] = [
  mountSearch,
  mountMenu,
  mountOutline,
  mountPopovers,
  mountDialogDismissal,
  mountReadingHistory,
];
