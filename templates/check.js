// Feature tests for check.html. ES5, so that they also run in unsupported browsers.
addEventListener("load", function () {
  var config = document.getElementById("site"), site = JSON.parse(config.textContent);
  var assetsUrl = config.getAttribute("data-root") + "assets/", list = document.querySelector(".checks");
  var isFileUrl = location.protocol === "file:", TIMEOUT_MS = 30000, hasFailed = false;
  // Client-side navigation may have replaced the page before the load event.
  if (!list) return;
  var verdict = document.querySelector(".verdict");

  var tests = {
    browser: function (reportResult) {
      new Function("class A { static {} #a = 1 }");
      reportResult(!!(window.DecompressionStream && window.HTMLDialogElement && window.CSSLayerBlockRule && [].findLast));
    },
    extras: function (reportResult) {
      var supportsCss = CSS.supports("selector(&:has(a))") && CSS.supports("color", "color-mix(in srgb, red, red)");
      reportResult(supportsCss && !!Intl.Segmenter);
    },
    webassembly: function (reportResult) {
      // Pyodide needs references and exceptions: (module (func (param externref) try catch_all end))
      var bytes = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 111, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 6, 64, 25, 11, 11];
      new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(bytes)));
      reportResult(true);
    },
    workers: function (reportResult) {
      var code = ["postMessage(1)"];
      var workerUrl = isFileUrl
        ? "data:text/javascript," + code
        : URL.createObjectURL(new Blob(code, { type: "text/javascript" }));
      var worker = new Worker(workerUrl, { type: "module" });
      worker.onmessage = worker.onerror = function (event) {
        event.preventDefault();
        worker.terminate();
        reportResult(event.type === "message");
      };
    },
    downloads: function (reportResult) {
      var bundle = site.runtime.bundles.decoder;
      if (isFileUrl) {
        var script = document.createElement("script");
        script.onload = script.onerror = function () { reportResult(!!script.payload, bundle.script); };
        script.src = assetsUrl + bundle.script;
        return document.head.appendChild(script);
      }
      var request = new XMLHttpRequest();
      request.open("GET", assetsUrl + bundle.file + "?" + Date.now());
      request.responseType = "arraybuffer";
      request.onloadend = function () {
        var size = request.response ? request.response.byteLength : 0;
        reportResult(size === bundle.size, bundle.file + ": status " + request.status + ", " + size + " of " + bundle.size + " bytes.");
      };
      request.send();
    },
    storage: function (reportResult) {
      localStorage.setItem("lecturepages:check", "1");
      localStorage.removeItem("lecturepages:check");
      reportResult(true);
    },
    python: function (reportResult) {
      if (list.checkPython) list.checkPython(reportResult);
      else reportResult(false, {{ translate("The page's script, {file}, did not run.") | tojson }}.replace("{file}", site.scripts.page));
    }
  };

  var RESULT_LABELS = {
    checking: {{ translate("Checking") | tojson }},
    passed: {{ translate("Passed") | tojson }},
    failed: {{ translate("Failed") | tojson }},
    skipped: {{ translate("Skipped") | tojson }}
  };

  function runCheck(item) {
    if (!item) return verdict.textContent = verdict.getAttribute(hasFailed ? "data-failed" : "data-passed");
    var name = item.getAttribute("data-check"), timer, isFinished = false;
    function showResult(result) {
      item.setAttribute("data-result", result);
      item.querySelector(".result").textContent = RESULT_LABELS[result];
    }
    function reportResult(passed, detail) {
      if (isFinished) return;
      isFinished = true;
      clearTimeout(timer);
      showResult(passed ? "passed" : "failed");
      if (!passed) {
        hasFailed = hasFailed || (name !== "storage" && name !== "extras"); // The demos run without these.
        item.querySelector(".troubleshooting").removeAttribute("hidden");
        item.querySelector("samp").textContent = detail || "";
      }
      runCheck(item.nextElementSibling);
    }
    if (name === "python" && hasFailed) {
      showResult("skipped");
      return runCheck(item.nextElementSibling);
    }
    showResult("checking");
    // No timeout for Python: its download may be slow, and has its own stall detection.
    if (name !== "python") timer = setTimeout(reportResult, TIMEOUT_MS, false, {{ translate("There was no answer.") | tojson }});
    try {
      tests[name](reportResult);
    } catch (error) {
      reportResult(false, String(error));
    }
  }

  document.querySelector(".user-agent").textContent = navigator.userAgent;
  runCheck(list.firstElementChild);
});
