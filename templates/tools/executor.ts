// The Executor's Pyodide backend: one JSON request on each line of input, one response to each.
import { loadPyodide } from "pyodide";

interface Config {
  /** Host directories by their path in Pyodide. */
  mounts: Record<string, string>;
  /** Python files to run, in order. The last one defines `handle_line`. */
  bootstrap: string[];
}

/** Every field of the date differs from the host's, which exposes code that reads the clock. */
const CLOCK_OFFSET_MS = (((400 * 24 + 7) * 60 + 13) * 60 + 17) * 1000;
const SIGINT = 2;

const config: Config = JSON.parse(Deno.args[0]);
const getHostTime = Date.now;
Date.now = () => getHostTime() + CLOCK_OFFSET_MS;

function writeLine(line: string): void {
  let bytes = new TextEncoder().encode(`${line}\n`);
  while (bytes.length) bytes = bytes.subarray(Deno.stdout.writeSync(bytes));
}

const python = await loadPyodide({
  env: {
    // Bytecode keeps its line numbers, but not the columns, which compress badly.
    PYTHONNODEBUGRANGES: "1",
    PYTHONHASHSEED: "0",
    PYTHONPYCACHEPREFIX: "/tmp/pycache",
  },
  stdin: () => null,
  // CPython has shown this output already.
  stdout: () => {},
  stderr: () => {},
});
for (const [path, directory] of Object.entries(config.mounts)) python.mountNodeFS(path, directory);

let deadline = Infinity;
// Pyodide polls this element while Python runs, so no second thread is needed.
python.setInterruptBuffer({
  get 0() {
    if (getHostTime() < deadline) return 0;
    deadline = Infinity;
    return SIGINT;
  },
  set 0(_: number) {
    // Pyodide clears the signal after each poll, which the getter has done already.
  },
} as unknown as Uint8Array);
python.registerJsModule("_host", {
  write_line: writeLine,
  set_timeout(seconds: number) {
    deadline = seconds ? getHostTime() + 1000 * seconds : Infinity;
  },
});

for (const file of config.bootstrap) python.runPython(Deno.readTextFileSync(file));
const handleLine = python.globals.get("handle_line");
let partialLine = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = chunk.split("\n");
  lines[0] = partialLine + lines[0];
  partialLine = lines.pop()!;
  for (const line of lines) handleLine(line);
}
