// An algebraic answer: Python parses it for the preview, and marks it.
import { createElement, getErrorMessage, queryElement, queryElements } from "../core/dom.ts";
import { typesetFormulas } from "../core/math.ts";
import { translate } from "../core/translation.ts";
import { python } from "../python/client.ts";
import type { ExpressionVerdict } from "../python/messages.ts";
import type { Outcome } from "./feedback.ts";

const PREVIEW_DELAY_MS = 200;

const queryInput = (form: HTMLElement) => queryElement<HTMLInputElement>(form, ".blank input");

async function markExpression(form: HTMLElement, text: string): Promise<ExpressionVerdict> {
  const argument = `[${JSON.stringify(text)},${form.dataset.expression}]`;
  const call = { module: "pycore.practice.equivalence", name: "mark_expression_to_json" };
  return JSON.parse(await python.call({ ...call, argument, bundles: [] }));
}

export function bindExpressionPreview(form: HTMLElement): void {
  const input = queryInput(form), preview = queryElement(form, "[data-tex-preview]");
  const instruction = preview.firstElementChild!;
  const showText = (text: string) =>
    preview.replaceChildren(createElement("span", { className: "instruction" }, text));
  let timer: ReturnType<typeof setTimeout> | undefined;
  const renderPreview = async () => {
    const text = input.value;
    if (!text.trim()) return preview.replaceChildren(instruction);
    if (python.progress < 1) showText(translate("Loading Python…"));
    const { tex, advice } = await markExpression(form, text);
    if (text !== input.value) return;
    if (!tex) return showText(advice);
    const formula = createElement("span", {}, text);
    formula.dataset.tex = `\\displaystyle ${tex}`;
    preview.replaceChildren(formula);
    await typesetFormulas(preview);
  };
  // Focus too, so that a saved answer is typeset without starting Python for every reader.
  input.oninput = input.onfocus = () => {
    clearTimeout(timer);
    const showError = (error: unknown) => showText(getErrorMessage(error));
    timer = setTimeout(() => renderPreview().catch(showError), PREVIEW_DELAY_MS);
  };
}

export async function checkExpression(form: HTMLElement): Promise<Outcome> {
  const { value } = queryInput(form);
  if (!value.trim()) return { mark: "unsure", verdict: translate("Type a formula.") };
  const { tex, match, advice } = await markExpression(form, value);
  if (!tex) return { mark: "unsure", verdict: advice };
  const feedback = match ? queryElements(form, ".expression-feedback")[match - 1] : undefined;
  const details: Node[] = [...feedback?.cloneNode(true).childNodes ?? []];
  if (advice) details.push(createElement("p", {}, advice));
  return match === 0 || feedback?.hasAttribute("data-right")
    ? { mark: "right", verdict: translate("Right."), details }
    : { mark: "wrong", verdict: translate("Not right. Try again."), details };
}
