// An IndexedDB backup of what storage.ts writes, since Moodle clears localStorage at each login.
import { promisifyRequest, type UseStore, values } from "idb-keyval";

interface Backup {
  key: string;
  value: string;
}

const STORE_NAME = "copies";
const OPEN_TIMEOUT_MS = 5000;

// Existing stores have in-line keys, which idb-keyval's `createStore` and `set` do not support.
const database = new Promise<IDBDatabase>((resolve, reject) => {
  const request = indexedDB.open("lecturepages");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE_NAME, { keyPath: "key" });
  promisifyRequest(request).then(resolve, reject);
  setTimeout(reject, OPEN_TIMEOUT_MS);
}).catch(() => undefined);

/** Transactions run in call order. Rejects if IndexedDB is unavailable. */
const useStore: UseStore = async (mode, callback) =>
  callback((await database)!.transaction(STORE_NAME, mode).objectStore(STORE_NAME));

/** Errors are ignored, as the backup is optional. */
function updateStore(update: (store: IDBObjectStore) => void): void {
  useStore("readwrite", (store) => {
    update(store);
    store.transaction.commit(); // Immediately, as the page may be about to close.
  }).catch(() => {});
}

export function writeBackup(key: string, value: string): void {
  updateStore((store) => store.put({ key, value } satisfies Backup));
}

export function deleteBackups(prefix: string): void {
  updateStore((store) => store.delete(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
}

export async function readBackups(): Promise<Map<string, string>> {
  const backups = await values<Backup>(useStore).catch(() => []);
  return new Map(backups.map(({ key, value }) => [key, value]));
}
