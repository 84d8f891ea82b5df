// Recognises an incorrect number that follows correctly from the student's earlier mistakes.
import { queryElements } from "../core/dom.ts";
import { python } from "../python/client.ts";
import type { FollowThrough, FollowThroughRequest } from "../python/messages.ts";
import { readExpectedAnswers } from "./blanks.ts";
import { type ExpectedAnswer, markResponse, parseResponse } from "./marking.ts";

/** By input name, the answer that the earlier boxes imply. Python runs only if one is wrong. */
export async function computeFollowThrough(
  form: HTMLElement,
): Promise<Map<string, ExpectedAnswer>> {
  const definitions: Record<string, FollowThrough> = JSON.parse(form.dataset.followThrough ?? "{}");
  const requests = new Map<string, FollowThroughRequest>();
  for (const [name, { sources, ...definition }] of Object.entries(definitions)) {
    const boxes = Object.values(sources).map(([task, index]) => readBox(task, `${index}`));
    const isCandidate = readBox(form.dataset.task!, name).isWrong && boxes.some((b) => b.isWrong);
    if (!isCandidate || !boxes.every(({ value }) => Number.isFinite(value))) continue;
    const values = Object.fromEntries(Object.keys(sources).map((key, i) => [key, boxes[i].value!]));
    requests.set(name, { ...definition, values });
  }
  if (!requests.size) return new Map();
  const reply = await python.call({
    module: "pycore.practice.equivalence",
    name: "compute_follow_through_to_json",
    argument: JSON.stringify([...requests.values()]),
    bundles: [],
  });
  const results: [number | null, number | null, number][] = JSON.parse(reply);
  return new Map([...requests.keys()].map((name, index) => {
    const [value, places, tolerance] = results[index];
    return [name, { value, places, tolerance, right: true }];
  }));
}

/** `value` is the student's if it is wrong, and otherwise the exact one. */
function readBox(task: string, name: string): { value: number | null; isWrong: boolean } {
  const [form] = queryElements(document, `[data-task="${task}"]`);
  const [input] = queryElements<HTMLInputElement>(form, `.blank input[name="${name}"]`);
  const expected = readExpectedAnswers(form, name);
  const isWrong = !!input.value.trim() && markResponse(input.value, expected).mark === "wrong";
  return {
    isWrong,
    value: isWrong ? parseResponse(input.value, expected).at(-1)! : expected[0].value,
  };
}
