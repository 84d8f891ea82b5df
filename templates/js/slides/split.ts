// Groups a page's blocks into slides. No element is moved, so all page state is preserved.
import { queryElements } from "../core/dom.ts";

export interface Slide {
  /** Its section's heading, which several slides may share. */
  heading?: HTMLElement;
  blocks: HTMLElement[];
  /** The one step that it shows, if its block is a demo with steps. */
  step?: HTMLElement;
}

const EXCLUDED_SELECTOR =
  ".notes, .script-failed, .restorable-work, script, style, template, [hidden]";

export function splitIntoSlides(main: HTMLElement): Slide[] {
  const slides: Slide[] = [{ blocks: [] }];
  const startSlide = (heading = slides.at(-1)!.heading) => slides.push({ heading, blocks: [] });
  for (const block of queryElements(main, `:scope > :not(${EXCLUDED_SELECTOR})`)) {
    if (block.matches("h1, h2")) startSlide(block);
    else if (block.matches("hr.slide-break")) startSlide();
    else if (block.matches(".demo")) {
      // A demo needs the whole screen.
      startSlide();
      slides.at(-1)!.blocks.push(block);
      startSlide();
    } else if (block.matches(".story")) {
      const { heading } = slides.at(-1)!;
      for (const step of queryElements(block, ".step")) {
        slides.push({ heading, blocks: [block], step });
      }
      startSlide();
    } else slides.at(-1)!.blocks.push(block);
  }
  // The title slide is kept even if it has no blocks.
  const titleSlide = slides.find(({ heading }) => heading?.matches("h1"));
  const nonEmptySlides = slides.filter((slide) => slide.blocks.length || slide === titleSlide);
  return nonEmptySlides.length ? nonEmptySlides : slides.slice(0, 1);
}

/** The elements of `slide` that match `selector`, at any depth, excluding speaker notes. */
export function querySlideElements<Match extends HTMLElement>(
  slide: Slide,
  selector: string,
): Match[] {
  return slide.blocks.flatMap((block) => [block as Match, ...queryElements<Match>(block, selector)])
    .filter((element) => [null, slide.step].includes(element.closest<HTMLElement>(".step")))
    .filter((element) => element.matches(selector) && !element.closest(".notes"));
}
