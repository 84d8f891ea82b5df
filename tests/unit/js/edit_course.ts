// For each case: answers the first task of one catalog, then opens the next. Prints the entries.
import "./fake_storage.ts";
import type { Fingerprint } from "../../../templates/js/python/messages.ts";
import { reconcileEntries } from "../../../templates/js/practice/reconcile.ts";
import { Progress } from "../../../templates/js/practice/store.ts";

type Catalog = [string, Fingerprint][];

function openCourse(name: string, catalog: Catalog): Progress {
  const progress = new Progress(name, name);
  for (const [key, fingerprint] of catalog) {
    progress.tasks.set(key, { fingerprint, isCorrect: () => false });
  }
  return progress;
}

const cases: Record<string, Catalog[]> = await new Response(Deno.stdin.readable).json();
const results = Object.entries(cases).map(([name, [before, after]]) => {
  const [[key, { fields }]] = before, oldBuild = openCourse(name, before);
  // Each field's value is its label, which shows where a remapped value came from.
  const values = Object.entries(fields).map(([field, [label]]) => [field, label]);
  oldBuild.save(key, { work: Object.fromEntries(values), done: true });
  reconcileEntries(oldBuild, [key], "before");
  const newBuild = openCourse(name, after);
  reconcileEntries(newBuild, [key], "after");
  const [[newKey, entry], ...others] = newBuild.getAll();
  const index = after.findIndex(([candidate]) => candidate === newKey);
  return [name, { index, entryCount: 1 + others.length, ...entry }];
});
console.log(JSON.stringify(Object.fromEntries(results)));
