// A localStorage wrapper that tolerates disabled storage and an exceeded quota.
import { deleteBackups, readBackups, writeBackup } from "./storage-backup.ts";

const PREFIX = "lecturepages:";
/** A key with this prefix has no IndexedDB backup, so it is lost when the host clears storage. */
export const VOLATILE_PREFIX = "volatile:";

export function readStorage(key: string): string | null {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** Returns whether `value` was stored. */
export function writeStorage(key: string, value: string): boolean {
  const isStored = setItem(key, value);
  if (isStored && !key.startsWith(VOLATILE_PREFIX)) writeBackup(key, value);
  return isStored;
}

/** Removes every key that starts with `prefix`, and its backup. */
export function removeStorage(prefix: string): void {
  for (const key of listKeys(prefix)) localStorage.removeItem(PREFIX + key);
  deleteBackups(prefix);
}

/** Restores the missing keys that pass `mayRestore`, and updates outdated backups. */
export async function restoreStorage(mayRestore: (key: string) => boolean): Promise<void> {
  const backups = await readBackups();
  for (const [key, value] of backups) {
    if (readStorage(key) === null && mayRestore(key)) setItem(key, value);
  }
  for (const key of listKeys()) {
    const value = readStorage(key)!;
    if (value !== backups.get(key) && !key.startsWith(VOLATILE_PREFIX)) writeBackup(key, value);
  }
}

/** Every key and value, including those that only IndexedDB holds. */
export async function readAllStorage(): Promise<Map<string, string>> {
  const values = await readBackups();
  for (const key of listKeys()) values.set(key, readStorage(key)!);
  return values;
}

export function isStorageWritable(): boolean {
  const isStored = setItem("probe", "some room");
  removeStorage("probe");
  return isStored;
}

export function listKeys(prefix = ""): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + prefix));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

function setItem(key: string, value: string): boolean {
  try {
    localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}
