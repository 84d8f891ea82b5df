// A page's slides: the current slide, and stepping through the deck.
import { queryElements } from "../core/dom.ts";
import { fitText, hasMoreBelow, queryScrollContainers, scrollSlide } from "./overflow.ts";
import { PanelPager } from "./panels.ts";
import { querySlideElements, type Slide, splitIntoSlides } from "./split.ts";
import { translate } from "../core/translation.ts";

export class Deck {
  readonly slides: Slide[];
  index = 0;
  /** The slide to return to from its demo. */
  returnIndex?: number;
  private panels?: PanelPager;

  constructor(private main: HTMLElement) {
    // js/steps returns docked demos to their own position.
    main.dispatchEvent(new Event("slideleave"));
    this.slides = splitIntoSlides(main);
  }

  get slide(): Slide {
    return this.slides[this.index];
  }

  /** Describes the slide's content that is not visible. */
  get overflowHint(): string {
    return this.panels?.positionLabel || (hasMoreBelow(this.main) ? translate("More below ↓") : "");
  }

  /** Solutions and dropdowns, which Next expands in order. */
  get collapsibles(): HTMLDetailsElement[] {
    return querySlideElements(this.slide, "details.solution, details.dropdown:not(.hint, .hint *)");
  }

  /** The slide index of this slide's goal demo, or else of the last preceding demo, or -1. */
  get demoIndex(): number {
    if (this.panels) return -1;
    const goalDemoName = querySlideElements(this.slide, "[data-goal-in]")[0]?.dataset.goalIn;
    return this.slides.findLastIndex(({ blocks: [firstBlock] }, index) =>
      goalDemoName
        ? firstBlock?.dataset.instance === goalDemoName
        : firstBlock?.dataset.demo && index < this.index
    );
  }

  /** The index of the first slide that contains `element`, or -1. */
  findSlideIndex(element: Element | null): number {
    return this.slides.findIndex(({ heading, blocks, step }) =>
      [heading, ...blocks].some((block) => block?.contains(element)) &&
      [null, undefined, step].includes(element?.closest<HTMLElement>(".step"))
    );
  }

  showSlide(index: number): void {
    this.index = Math.max(0, Math.min(index, this.slides.length - 1));
    this.returnIndex = undefined;
    const { heading, blocks, step } = this.slide;
    this.main.dispatchEvent(new Event("slideleave"));
    for (const block of queryElements(this.main, ":scope > :not(.script-failed)")) {
      block.toggleAttribute("data-offstage", block !== heading && !blocks.includes(block));
    }
    for (const other of queryElements(this.main, ".step")) {
      other.toggleAttribute("data-offstage", other !== step);
    }
    this.main.dispatchEvent(new Event("slideenter"));
    const isDemo = blocks[0]?.matches(".demo");
    this.main.dataset.slide = isDemo ? "demo" : step ? "step" : "text";
    this.panels = isDemo ? new PanelPager(blocks[0]) : undefined;
    this.updateLayout();
    for (const container of [this.main, ...queryScrollContainers(this.main)]) {
      container.scrollTo(0, 0);
    }
    this.main.focus({ preventScroll: true });
  }

  updateLayout(): void {
    this.panels?.updateLayout();
    fitText(this.main);
  }

  /** `direction` is 1 for Next and -1 for Previous. Returns false at the end of the deck. */
  step(direction: number): boolean {
    if (direction > 0 && this.revealVisibleAnswer()) return true;
    if (scrollSlide(this.main, direction)) return true;
    if (this.panels?.step(direction)) this.updateLayout();
    else if (this.returnIndex !== undefined) this.showSlide(this.returnIndex);
    else if (this.slides[this.index + direction]) this.showSlide(this.index + direction);
    else return false;
    return true;
  }

  toggleDemoSlide(): void {
    const { index, demoIndex, returnIndex } = this;
    if (returnIndex !== undefined) return this.showSlide(returnIndex);
    if (demoIndex < 0) return;
    this.showSlide(demoIndex);
    this.returnIndex = index;
  }

  /** Reveals the next answer. Once all are open, it hides them again. */
  toggleAnswer(): void {
    const next = this.collapsibles.find(({ open }) => !open);
    if (next) return this.expandDetails(next);
    for (const answer of this.collapsibles) answer.open = false;
    this.updateLayout();
  }

  /** Reveals the next answer only if its question has been scrolled into view completely. */
  private revealVisibleAnswer(): boolean {
    const next = this.collapsibles.find(({ open }) => !open);
    if (!next) return false;
    const questionBottom = (next.closest("form") ?? next).getBoundingClientRect().bottom;
    if (hasMoreBelow(this.main) && questionBottom > this.main.getBoundingClientRect().bottom) {
      return false;
    }
    this.expandDetails(next);
    return true;
  }

  private expandDetails(details: HTMLDetailsElement): void {
    details.open = true;
    this.updateLayout();
    details.scrollIntoView({ block: "nearest" });
  }
}
