// Presses Page Down through a page's slides, and checks the layout after each press.
(() => {
  const main = document.querySelector("main"), errors = new Set(), overflowingSlides = new Set();
  const queryElements = (selector, root = main) => [...root.querySelectorAll(selector)];
  const toViewportPercent = (pixels) => 100 * pixels / innerHeight;
  const getSlideNumber = () => document.querySelector(".slide-number").textContent;
  const addError = (message, text = "") =>
    errors.add(`${getSlideNumber()}: ${message} ${text.trim().slice(0, 30)}`);
  const isInside = (inner, outer) =>
    inner.top > outer.top - 2 && inner.bottom < outer.bottom + 2 &&
    inner.left > outer.left - 2 && inner.right < outer.right + 2;
  const getRect = (element) => element.getBoundingClientRect();

  const EXCLUDED_SELECTOR =
    `.notes, .script-failed, .step-number, .step-picture, .demo-preview, .demo figcaption, .demo-toolbar, .open-data, .status, .hint,
    .katex *, .busy-message, .failure, .visually-hidden, [hidden], script, style, title`;
  const hasText = (element) =>
    [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const textElements = queryElements("*").filter((element) =>
    (hasText(element) || element.matches(".katex, input[type=text]")) &&
    !element.closest(EXCLUDED_SELECTOR)
  );
  // Controls need a pointer anyway, so only they may require scrolling within their container.
  const neverVisible = new Set(
    textElements.filter((element) =>
      // Steps and `:show:` hide parts of a demo on purpose.
      !element.closest("h1, h2, .group, .group-toggle, .actions, .stage, [data-subset]")
    ),
  );

  function checkSlide() {
    const headings = queryElements(":scope > :is(h1, h2)").filter((heading) =>
      heading.checkVisibility()
    );
    if (headings.length !== 1 || !isInside(getRect(headings[0]), getRect(main))) {
      addError("no heading");
    }
    if (main.scrollWidth > main.clientWidth) addError("horizontal overflow");
    const [demo] = queryElements(".demo").filter((candidate) => candidate.checkVisibility());
    const isVisible = (element) => element.checkVisibility();
    // A question scrolls beside its figure.
    const hasStepQuestion = queryElements(".step [data-task]").some(isVisible);
    const hasSmallCharts = queryElements(".stage .chart").filter(isVisible).length > 1;
    if (main.scrollHeight > main.clientHeight + 4 && !hasStepQuestion) {
      if (demo) addError("demo overflows the slide");
      else if (!queryElements("[open]").some((element) => element.checkVisibility())) {
        overflowingSlides.add(getSlideNumber());
      }
    }
    for (const text of textElements.filter((element) => element.checkVisibility())) {
      const scale = text.getScreenCTM
        ? Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)
        : 1;
      const size = toViewportPercent(scale * parseFloat(getComputedStyle(text).fontSize));
      const minSize = hasSmallCharts && text.getScreenCTM ? 1.1 : demo ? 2 : 2.4;
      if (size < minSize) addError(`text of ${size.toFixed(2)}%:`, text.textContent);
      const container = text.closest(".readouts > div, fieldset, .scroll-container, .katex-display") ?? main;
      const isCovered = !demo && getRect(text).top < getRect(headings[0]).bottom - 2;
      if (
        !isCovered &&
        [main, container].every((ancestor) => isInside(getRect(text), getRect(ancestor)))
      ) neverVisible.delete(text);
    }
    for (const chart of queryElements(".chart-graphic svg").filter((svg) => svg.checkVisibility())) {
      if (getRect(chart).width < innerWidth / 3 && !hasSmallCharts) {
        addError("chart is narrower than a third of the viewport");
      }
      if (!isInside(getRect(chart), getRect(chart.closest(".chart")))) {
        addError("chart overflows its container");
      }
      if (Math.abs(getRect(chart).height - getRect(chart.closest(".canvas")).height) > 1) {
        addError("chart height differs from .canvas height, so handles are misaligned");
      }
    }
  }

  let hasNavigated = false;
  const cancelNavigation = (event) => {
    hasNavigated = true;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", cancelNavigation, { capture: true, once: true });
  for (let pressCount = 0; !hasNavigated && pressCount < 150; pressCount++) {
    checkSlide();
    main.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  }
  for (const text of neverVisible) errors.add(`never visible: ${text.outerHTML.slice(0, 90)}`);
  return {
    errors: [...errors],
    overflowingSlides: [...overflowingSlides],
    lastSlideNumber: getSlideNumber(),
  };
});
