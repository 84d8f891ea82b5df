// A `ScaledSlider`: its range input holds a position from 0 to 1, and its text input uses the
// frame's units.
import { queryElement } from "../core/dom.ts";
import type { ControlOptions } from "../python/messages.ts";
import type { ControlBinder } from "./controls.ts";

/** Marks a value in the scale's units, as in `pycore.demo.scaled`. */
const VALUE_PREFIX = "=";
const renderers = new WeakMap<HTMLElement, (options: ControlOptions) => void>();

/**
 * Wraps `bindSlider`, whose behaviour is unchanged until a frame sets a scale other than 0 to 1.
 */
export function withScale(bindSlider: ControlBinder): ControlBinder {
  return (control, name, host) => {
    const renderPosition = bindSlider(control, name, host);
    const textInput = queryElement<HTMLInputElement>(control, "input[name]");
    const range = queryElement<HTMLInputElement>(control, "[type=range]");
    let low = 0, high = 1, currentValue = "", typedValue: string | undefined;
    const isScaled = () => low !== 0 || high !== 1;

    function render(position: number, text: string): void {
      const { value: typedText, selectionStart, selectionEnd } = textInput;
      renderPosition(String(position));
      range.setAttribute("aria-valuetext", text);
      textInput.value = currentValue === typedValue ? typedText : text;
      if (document.activeElement === textInput) {
        textInput.setSelectionRange(selectionStart, selectionEnd);
      }
    }

    textInput.oninput = textInput.onchange = () => {
      typedValue = (isScaled() ? VALUE_PREFIX : "") + textInput.value;
      host.set({ [name]: typedValue });
    };
    const stepPosition = textInput.onkeydown;
    textInput.onkeydown = (event) => {
      if (!isScaled()) return stepPosition?.call(textInput, event);
      if (event.key === "ArrowUp") range.stepUp();
      else if (event.key === "ArrowDown") range.stepDown();
      else return;
      event.preventDefault();
      range.dispatchEvent(new Event("input"));
    };

    renderers.set(control, ({ labels }) => {
      const [newLow, newHigh, value] = labels.map(([, text]) => Number(text));
      const hasChanged = newLow !== low || newHigh !== high;
      [low, high] = [newLow, newHigh];
      if (hasChanged) typedValue = undefined;
      textInput.inputMode = low < 0 ? "text" : "decimal"; // Decimal keypads have no minus sign.
      if (!hasChanged && !isScaled() && !currentValue.startsWith(VALUE_PREFIX)) return;
      render((value - low) / (high - low), String(value));
    });

    return (value) => {
      currentValue = value;
      if (value !== typedValue) typedValue = undefined;
      if (value.startsWith(VALUE_PREFIX)) {
        // Only Python parses the number, so the track moves when the frame arrives.
        if (value !== typedValue) textInput.value = value.slice(VALUE_PREFIX.length);
      } else if (isScaled() && Number.isFinite(Number(value))) {
        const scaled = low + Number(value) * (high - low);
        render(Number(value), String(Number(scaled.toPrecision(12))));
      } else renderPosition(value);
    };
  };
}

/** `options` holds the ends of the scale and the value in use. Other controls have none. */
export function renderScale(control: HTMLElement, options: ControlOptions | undefined): void {
  if (options) renderers.get(control)?.(options);
}
