// Serializes entries at each capacity, and prints the text and the result of parsing it.
import {
  CAPACITIES,
  parseSuspendData,
  serializeSuspendData,
} from "../../../templates/js/scorm/suspend-data.ts";

const entries = await new Response(Deno.stdin.readable).json();
const record = { revision: 1, resets: 0, entries: new Map(Object.entries<never>(entries)) };
console.log(JSON.stringify(CAPACITIES.map((capacity) => {
  const text = serializeSuspendData(record, Object.keys(entries), capacity);
  return [text, Object.fromEntries(parseSuspendData(text).entries)];
})));
