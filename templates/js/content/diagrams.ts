// Draws Mermaid diagrams as they near the viewport. One that fails keeps showing its code.
import { type Feature, onNearViewport, queryElements } from "../core/dom.ts";
import { loadScript } from "../core/site.ts";

interface Mermaid {
  initialize(options: object): void;
  render(id: string, code: string): Promise<{ svg: string }>;
}

/** Below this scale its text is unreadable, so a large diagram scrolls instead. */
const MIN_SCALE = 0.65;
let diagramCount = 0;

async function drawDiagram(container: HTMLElement): Promise<void> {
  const mermaid = await loadScript<Mermaid>(container.dataset.diagram!);
  mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true });
  const { svg } = await mermaid.render(`diagram-${diagramCount++}`, container.textContent!);
  container.innerHTML = svg;
  const picture = container.querySelector("svg")!;
  const { width, height } = picture.viewBox.baseVal;
  Object.assign(picture.style, {
    minWidth: `${width * MIN_SCALE}px`,
    minHeight: `${height * MIN_SCALE}px`,
  });
}

export const mountDiagrams: Feature = (page, signal) => {
  for (const container of queryElements(page, "[data-diagram]")) {
    onNearViewport(container, signal, () => drawDiagram(container).catch(console.warn));
  }
};
