import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide({ packages: [new URL("WHEEL", location.href).href] });
postMessage(pyodide.runPython("import numpy; int(numpy.arange(4).sum())"));
