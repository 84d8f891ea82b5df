// Decodes the assets embedded in a single-file export. Base85 is 6% shorter than base64.

/** RFC 1924's digits, with `,.:` in place of `&<>`. */
const DIGITS =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%,()*+-;.=:?@^_`{|}~";
const DIGIT_VALUES = Uint8Array.from(
  { length: 128 },
  (_, code) => DIGITS.indexOf(String.fromCharCode(code)),
);

function decodeBase85(text: string, size: number): Blob {
  const words = new DataView(new ArrayBuffer(text.length / 5 * 4));
  for (let offset = 0; offset < text.length; offset += 5) {
    let word = 0;
    for (let i = offset; i < offset + 5; i++) word = word * 85 + DIGIT_VALUES[text.charCodeAt(i)];
    words.setUint32(offset / 5 * 4, word);
  }
  return new Blob([words.buffer.slice(0, size)]);
}

/** Runs a gzipped script, and resolves to its payload. */
async function runCompressedScript(text: string, size: number): Promise<unknown> {
  const source = decodeBase85(text, size).stream().pipeThrough(new DecompressionStream("gzip"));
  const scriptElement: HTMLScriptElement & { payload?: unknown } = document.createElement("script");
  scriptElement.textContent = await new Response(source).text();
  document.head.append(scriptElement);
  scriptElement.remove();
  return scriptElement.payload;
}

/** Re-encodes a Python bundle as base64, which is what the worker accepts. */
function convertToBase64(text: string, size: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(decodeBase85(text, size));
  });
}

Object.assign(globalThis, {
  embeddedAssets: { script: runCompressedScript, bundle: convertToBase64 },
});
