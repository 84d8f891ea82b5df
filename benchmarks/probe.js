// Injected before each page's own scripts, to take timings inside the browser.
const queryDemos = () => [...document.querySelectorAll("[data-demo]")];

/** Resolves with the time at which `predicate` first returns true. */
const waitUntil = (predicate) =>
  new Promise((resolve) => {
    const checkPredicate = () => predicate() && (observer.disconnect(), resolve(performance.now()));
    const observer = new MutationObserver(checkPredicate);
    const attributeFilter = ["data-state", "aria-busy", "disabled"];
    observer.observe(document, { subtree: true, childList: true, attributeFilter });
    checkPredicate();
  });

const waitForPaint = () =>
  new Promise((resolve) =>
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())))
  );
const areAllDemosLive = () =>
  queryDemos().length && queryDemos().every((demo) => demo.dataset.state === "live");
const waitUntilIdle = (demo) => waitUntil(() => demo.getAttribute("aria-busy") === "false");

/** Changes a control's value. Successive values of `inputIndex` give different changes. */
function changeControl(control, inputIndex) {
  const queryElement = (selector) => control.querySelector(selector);
  const setValue = (input, value) => {
    input.value = value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const range = queryElement("[type=range]"),
    cell = queryElement("td input"),
    select = queryElement("select");
  if (range) {
    const stepCount = Number(range.max) + 1;
    setValue(range, (range.valueAsNumber + 1 + Math.floor(stepCount / 11)) % stepCount);
  } else if (cell) setValue(cell, Number(cell.value) + 1);
  else if (select) {
    select.selectedIndex = (select.selectedIndex + 1) % select.length;
    select.dispatchEvent(new Event("change", { bubbles: true }));
  } else if (control.dataset.kind === "point") {
    const key = ["ArrowRight", "ArrowUp", "ArrowLeft", "ArrowDown"][Math.floor(inputIndex / 3) % 4];
    control.closest("[data-demo]").querySelector(`[data-point="${control.dataset.control}"]`)
      .dispatchEvent(new KeyboardEvent("keydown", { key }));
  } else {
    const options = [...control.querySelectorAll("button, input:not(:checked), [type=checkbox]")];
    options[control.dataset.kind === "choice" ? inputIndex % options.length : 0].click();
  }
}

const taskDurations = [0];
new PerformanceObserver((list) =>
  taskDurations.push(...list.getEntries().map((task) => task.duration))
)
  .observe({ type: "longtask" });

globalThis.probe = {
  liveTime: waitUntil(areAllDemosLive),

  /** Changes the first demo's first control as early as possible; returns the response time. */
  async timeLeadControl() {
    await waitUntil(() => document.querySelector("[data-demo] fieldset:enabled"));
    changeControl(queryDemos()[0].querySelector("[data-control]"), 0);
    return await waitUntilIdle(queryDemos()[0]);
  },

  /** Returns milliseconds from each input to the paint after its redraw. */
  async timeInputs(name, count) {
    const demo = queryDemos()[0], times = [];
    for (let inputIndex = 0; inputIndex < count; inputIndex++) {
      const startTime = performance.now();
      changeControl(demo.querySelector(`[data-control="${name}"]`), inputIndex);
      await waitUntilIdle(demo);
      times.push(await waitForPaint() - startTime);
    }
    return times;
  },

  /** Returns milliseconds from a link click until the target page's demos are live. */
  async timeNavigation(href) {
    const oldElement = document.querySelector("#page"), startTime = performance.now();
    oldElement.appendChild(Object.assign(document.createElement("a"), { href })).click();
    return await waitUntil(() => !oldElement.isConnected && areAllDemosLive()) - startTime;
  },

  /** Sets `watchedDuration`: ms from the next `event` to the paint after `waitUntilDone`. */
  watchUntil(event, waitUntilDone) {
    const nextEvent = new Promise((resolve) =>
      addEventListener(event, resolve, { capture: true, once: true })
    );
    this.watchedDuration = nextEvent.then(async (
      { timeStamp },
    ) => (await waitUntilDone(), await waitForPaint() - timeStamp));
  },

  watchElement(event, selector) {
    const oldElement = document.querySelector(selector);
    this.watchUntil(
      event,
      () => waitUntil(() => (document.querySelector(selector) ?? oldElement) !== oldElement),
    );
  },

  watchDemo(event) {
    const waitUntilBusy = () =>
      waitUntil(() => queryDemos()[0].getAttribute("aria-busy") === "true");
    this.watchUntil(event, () => waitUntilBusy().then(() => waitUntilIdle(queryDemos()[0])));
  },

  /** Returns the longest main-thread task so far, in milliseconds. */
  getLongestTask: () => Math.max(...taskDurations),
};
