// The check page's last step. The others are in templates/check.js, which old browsers can run.
import { type Feature, getErrorMessage } from "../core/dom.ts";
import { python } from "../python/client.ts";

type CheckPython = (reportResult: (hasPassed: boolean, detail?: string) => void) => void;

export const mountPythonCheck: Feature = (page) => {
  const checkList = page.querySelector<HTMLElement & { checkPython?: CheckPython }>(".checks");
  if (!checkList) return;
  checkList.checkPython = (reportResult) =>
    python.call({ module: "numpy", name: "isscalar", argument: "", bundles: [] })
      .then(() => reportResult(true), (error) => reportResult(false, getErrorMessage(error)));
};
