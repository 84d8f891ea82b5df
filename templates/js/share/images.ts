// Exports a chart as an image file, always in the light theme's colours.
import { createElement, queryElement, queryElements } from "../core/dom.ts";
import { translate } from "../core/translation.ts";

const PNG_WIDTH = 1600;

export function createSvgFile(panel: HTMLElement, title: string): Blob {
  const renderedSvg = queryElement<SVGSVGElement>(panel, ".chart-graphic svg");
  const svg = renderedSvg.cloneNode(true) as SVGSVGElement;
  const copies = queryElements<SVGElement>(svg, "g");
  queryElements<SVGElement>(renderedSvg, "g").forEach((layer, index) => {
    if (getComputedStyle(layer).visibility === "hidden") copies[index].remove();
  });
  const background = createSvgElement("rect", { width: "100%", height: "100%", fill: "white" });
  svg.prepend(createSvgElement("title", {}, title), background);
  // Draggable points are HTML buttons over the chart, so they are redrawn in the SVG.
  for (const handle of queryElements(panel, ".handle")) {
    const bounds = handle.getBoundingClientRect();
    const { x, y } = new DOMPoint(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2)
      .matrixTransform(renderedSvg.getScreenCTM()!.inverse());
    const style = "font: bold 10px sans-serif; text-anchor: middle; dominant-baseline: central";
    svg.append(
      createSvgElement("circle", { cx: x, cy: y, r: 8, fill: "white", stroke: "black" }),
      createSvgElement("text", { x, y, style }, handle.textContent!),
    );
  }
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

function createSvgElement(
  tag: string,
  attributes: Record<string, string | number>,
  text = "",
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export async function createPngFile(svg: Blob): Promise<Blob> {
  const src = `data:image/svg+xml,${encodeURIComponent(await svg.text())}`;
  const image = createElement("img", { src });
  await image.decode();
  const height = Math.round(PNG_WIDTH * image.height / image.width);
  const canvas = createElement("canvas", { width: PNG_WIDTH, height });
  canvas.getContext("2d")!.drawImage(image, 0, 0, PNG_WIDTH, height);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) =>
      png ? resolve(png) : reject(new Error(translate("The PNG could not be made.")))
    )
  );
}
