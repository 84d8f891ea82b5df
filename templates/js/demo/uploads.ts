// A user's local file. Its bytes go only to the worker; the demo's state holds just an upload id.
import { queryElement } from "../core/dom.ts";
import { python } from "../python/client.ts";
import type { ControlValues, FileChunk } from "../python/messages.ts";
import type { ControlBinder } from "./controls.ts";
import { releaseChoices, retainChoices } from "./options.ts";
import { translate } from "../core/translation.ts";

/** Bounds the memory that base64 encoding takes on a phone. */
const CHUNK_BYTES = 3 << 20;
const MODULE = "pycore.demo.files";
const SIGNATURE_BYTES = 16;
let uploadCount = 0;

/** By package name: the file signature (leading bytes) that requires the package. */
type PackageSignatures = Record<string, string>;

interface Upload {
  uploadId: string;
  /** A copy, since the file on disk may change before a restarted worker needs it. */
  content: Promise<Blob | undefined>;
  signatures: PackageSignatures;
  /** The `python.start()` promise of the worker that has received the file. */
  workerStart?: Promise<unknown>;
}

export class FileUploads {
  private uploads = new Map<string, Upload>();

  constructor(private demoName: string) {}

  /** Returns the upload id. Python reports the error for an oversized or unreadable file. */
  register(name: string, file: File, maxBytes: number, signatures: PackageSignatures): string {
    const uploadId = `${++uploadCount}:${file.size}`;
    const content = file.size > maxBytes
      ? Promise.resolve(undefined)
      : file.arrayBuffer().then((bytes) => new Blob([bytes]), () => undefined);
    this.uploads.set(name, { uploadId, content, signatures });
    return uploadId;
  }

  /** Sends each file in `values` that the current worker lacks, and releases the other uploads. */
  async send(values: ControlValues): Promise<void> {
    for (const name of this.uploads.keys()) if (!values[name]) this.release(name);
    for (const [name, upload] of [...this.uploads]) {
      const { uploadId, signatures } = upload, workerStart = python.start();
      if (values[name] !== uploadId || upload.workerStart === workerStart) continue;
      const content = await upload.content;
      const bundles = content ? await selectBundles(content, signatures) : [];
      for (let offset = 0, isLast = false; content && !isLast; offset += CHUNK_BYTES) {
        isLast = offset + CHUNK_BYTES >= content.size;
        const base64 = await encodeBase64(content.slice(offset, offset + CHUNK_BYTES));
        const argument = JSON.stringify(
          {
            slot: this.getSlotName(name),
            ticket: uploadId,
            at: offset,
            last: isLast,
            base64,
          } satisfies FileChunk,
        );
        await python.call({ module: MODULE, name: "receive_chunk", argument, bundles });
      }
      upload.workerStart = workerStart;
    }
  }

  /** Releases the page's copy and the worker's. Errors are ignored: a failed worker has none. */
  release(name: string): void {
    if (!this.uploads.delete(name) || !python.isRunning) return;
    const call = {
      module: MODULE,
      name: "discard_upload",
      argument: this.getSlotName(name),
      bundles: [],
    };
    python.call(call).catch(() => {});
  }

  private getSlotName(name: string): string {
    return `${this.demoName}.${name}`;
  }
}

/** Build-time import tracing cannot detect what a user's file needs, such as its codec. */
async function selectBundles(file: Blob, signatures: PackageSignatures): Promise<string[]> {
  const bytes = new Uint8Array(await file.slice(0, SIGNATURE_BYTES).arrayBuffer());
  const header = String.fromCharCode(...bytes);
  return ["rest", ...Object.keys(signatures).filter((name) => header.startsWith(signatures[name]))];
}

function encodeBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

export const bindFileInput: ControlBinder = (control, name, host) => {
  const input = queryElement<HTMLInputElement>(control, "input");
  const nameElement = queryElement(control, ".file-name");
  const removeButton = queryElement(control, "button");
  const { mostBytes: maxBytes, packages: signatures } = input.dataset;
  let openFileName: string | undefined;
  input.onchange = () => {
    const [selectedFile] = input.files!;
    if (!selectedFile) return;
    const isReopened = selectedFile.name === openFileName;
    nameElement.textContent = openFileName = selectedFile.name;
    const uploadId = host.uploads.register(
      name,
      selectedFile,
      Number(maxBytes),
      JSON.parse(signatures!),
    );
    // Otherwise selecting the same file again, after editing it, would fire no change event.
    input.value = "";
    if (isReopened) {
      retainChoices(host.root);
      host.set({ [name]: uploadId });
    } else {
      releaseChoices(host.root);
      host.setFile(name, uploadId);
    }
  };
  removeButton.onclick = () => {
    host.setFile(name, "");
    input.focus();
  };
  host.signal.addEventListener("abort", () => host.uploads.release(name));
  return (uploadId) => {
    removeButton.hidden = !uploadId;
    if (uploadId) return;
    nameElement.textContent = translate("No file is open.");
    openFileName = undefined;
    releaseChoices(host.root);
  };
};
