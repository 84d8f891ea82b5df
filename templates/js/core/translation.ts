// Interface text in the language of the page. The English text is the key of each message.

declare global {
  /** Set by the catalogue's script, which only a page in another language than English loads. */
  var lecturepagesMessages: Record<string, string> | undefined;
}

/** Looks `message` up, and replaces each `{name}` in it with that entry of `values`. */
export function translate(message: string, values: Record<string, string | number> = {}): string {
  const text = globalThis.lecturepagesMessages?.[message] ?? message;
  return text.replace(/\{(\w+)\}/g, (placeholder, name) => `${values[name] ?? placeholder}`);
}
