// All of a student's work in one course, as a file.
import { type Entry, isRecord, isTaskKey, parseEntry, parseJson } from "./entry.ts";
import { translate } from "../core/translation.ts";

const FORMAT = "lecturepages-work";
const VERSION = 1;
export const MAX_FILE_BYTES = 5_000_000;

export interface WorkFile {
  title: string;
  entries: Map<string, Entry>;
}

export function serializeWork({ title, entries }: WorkFile): string {
  const tasks = Object.fromEntries([...entries].map(([key, entry]) => [key, parseEntry(entry)]));
  return JSON.stringify({ format: FORMAT, version: VERSION, title, tasks }, null, 1);
}

/** The file is untrusted. Throws an error whose message is for the student. */
export async function readWorkFile(file: Blob): Promise<WorkFile> {
  if (file.size > MAX_FILE_BYTES) {
    throw new Error(
      translate("This file is too large. The limit is {megabytes} MB.", {
        megabytes: MAX_FILE_BYTES / 1e6,
      }),
    );
  }
  const content = parseJson(await file.text());
  if (!isRecord(content) || content.format !== FORMAT || !isRecord(content.tasks)) {
    throw new Error(translate("This is not a work file. Choose one that Download my work saved."));
  }
  if (content.version !== VERSION) {
    throw new Error(translate("This file needs a later version of the site."));
  }
  const entries = new Map<string, Entry>();
  for (const [key, value] of Object.entries(content.tasks)) {
    const entry = parseEntry(value);
    if (!entry || !isTaskKey(key)) {
      throw new Error(translate("This file is corrupt. Download it again."));
    }
    entries.set(key, entry);
  }
  return { title: typeof content.title === "string" ? content.title : "", entries };
}
