// Questions, exercises and saved work, loaded only by the pages that need them.
import type { Feature } from "../core/dom.ts";
import { registerTasks } from "../practice/catalog.ts";
import { mountCells } from "../practice/cells.ts";
import { mountExercises } from "../practice/exercise.ts";
import { mountQuestions } from "../practice/question.ts";
import { mountWorkRecovery } from "../practice/recovery.ts";
import { mountSavedWorkPanel } from "../practice/saved-work.ts";
import { mountTallies, mountTaskStatus } from "../practice/tallies.ts";
import { mountVersionHistory } from "../practice/versions.ts";
import { mountPersistence } from "../practice/persistence.ts";

const FEATURES: Feature[] = [
  registerTasks, // First, as the others read entries through these tasks.
  mountQuestions,
  mountExercises,
  mountCells,
  mountTaskStatus,
  mountTallies,
  mountVersionHistory,
  mountSavedWorkPanel,
  mountWorkRecovery,
  mountPersistence,
];

const mountFeatures: Feature = (page, signal) => FEATURES.forEach((mount) => mount(page, signal));
Object.assign(document.currentScript!, { payload: mountFeatures });
