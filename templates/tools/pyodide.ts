// Calls one Python function on the same Pyodide that the browser gets.
import { loadPyodide } from "pyodide";
import { handleRequest } from "./io.ts";

interface Request {
  code: string;
  function: string;
  argument: string;
  mounts: Record<string, string>;
  optimize: string;
}

await handleRequest(async (request: Request) => {
  const python = await loadPyodide({
    env: {
      PYTHONOPTIMIZE: request.optimize,
      // Bytecode keeps its line numbers, but not the columns, which compress badly.
      PYTHONNODEBUGRANGES: "1",
      // The fixed seed and date make bytecode the same every time.
      PYTHONHASHSEED: "0",
      SOURCE_DATE_EPOCH: "1000000000",
    },
    stdout: console.error,
  });
  for (const [name, directory] of Object.entries(request.mounts)) {
    python.mountNodeFS(`/${name}`, directory);
  }
  python.runPython(request.code);
  const json = python.pyimport("json");
  return JSON.parse(json.dumps(python.globals.get(request.function)(json.loads(request.argument))));
});
