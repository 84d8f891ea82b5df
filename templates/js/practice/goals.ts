// Evaluates a question's goal in Python against the demo's current values.
import { createElement } from "../core/dom.ts";
import { loadScript, site } from "../core/site.ts";
import { type Demo, demos } from "../demo/demo.ts";
import { findFrameIndex } from "../demo/grid-backend.ts";
import { python } from "../python/client.ts";
import type { GoalRequest, GoalVerdict, VerdictGrid } from "../python/messages.ts";
import type { Outcome } from "./feedback.ts";
import { translate } from "../core/translation.ts";

export async function checkGoal(form: HTMLElement): Promise<Outcome> {
  const demo = demos.get(form.dataset.goalIn!)!;
  // A button's effect on the values is known only after Python's reply.
  await demo.session.waitUntilSettled();
  const { met: isMet, message } = await getVerdict(form, demo);
  const details = message ? [createElement("p", {}, message)] : [];
  return {
    mark: isMet ? "right" : "wrong",
    verdict: isMet ? translate("Goal reached.") : translate("Not yet."),
    details,
  };
}

async function getVerdict(form: HTMLElement, demo: Demo): Promise<GoalVerdict> {
  if (form.dataset.verdicts) {
    if (Object.keys(demo.session.validationErrors).length) {
      return { met: false, message: translate("Fix the marked setting first.") };
    }
    const grid = await loadScript<VerdictGrid>(form.dataset.verdicts);
    return grid.verdicts[findFrameIndex(grid, demo.session.values).index];
  }
  const argument = JSON.stringify(
    {
      name: form.dataset.module!,
      demo: demo.name,
      values: demo.session.values,
    } satisfies GoalRequest,
  );
  const call = { module: "pycore.practice.goals", name: "evaluate_goal_to_json", argument };
  const reply = await python.call({ ...call, bundles: site.packages[demo.name] });
  return JSON.parse(reply);
}
