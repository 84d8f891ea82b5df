// Replaces Deno's localStorage, which persists between runs.
export const items: Record<string, string> = Object.create({
  getItem: (key: string) => items[key] ?? null,
  setItem: (key: string, value: string) => items[key] = value,
  removeItem: (key: string) => delete items[key],
});
Object.defineProperty(globalThis, "localStorage", { value: items });
