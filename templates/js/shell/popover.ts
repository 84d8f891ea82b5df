// Shows the target of a `[data-popover]` link beside it, from the <template> that the build embeds.
import { createElement, type Feature, queryElements } from "../core/dom.ts";

const HOVER_DELAY_MS = 250, GAP_PX = 8;

export const mountPopovers: Feature = (page, signal) => {
  const templates = new Map(
    queryElements<HTMLTemplateElement>(page, "template[data-target]")
      .map((template) => [template.dataset.target!, template]),
  );
  if (!templates.size) return;
  const popover = new Popover(page, signal);
  const findTrigger = (target: EventTarget | null) => {
    const element = (target as Element).closest<HTMLElement>("[data-popover]");
    const template = element && templates.get(element.dataset.popover!);
    return template && { link: element.querySelector("a") ?? element, template };
  };
  for (const element of queryElements(page, "[data-popover]")) {
    const link = findTrigger(element)?.link;
    if (!link) continue;
    link.removeAttribute("title"); // The native tooltip is the fallback without JavaScript.
    link.tabIndex = 0; // A link of a single-file export may have no href.
    if (!link.hasAttribute("href")) link.setAttribute("role", "button");
    link.setAttribute("aria-haspopup", "dialog");
  }

  const openOnActivation = (event: MouseEvent | KeyboardEvent) => {
    const trigger = findTrigger(event.target);
    if (!trigger || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (popover.isPinned && popover.link === trigger.link) popover.close();
    else popover.open(trigger.link, trigger.template, true);
  };
  page.addEventListener("click", openOnActivation);
  page.addEventListener("keydown", (event) => event.key === "Enter" && openOnActivation(event));

  let hoverTimer: number | undefined;
  page.addEventListener("pointerover", ({ target, pointerType }) => {
    clearTimeout(hoverTimer);
    if (pointerType !== "mouse" || popover.contains(target)) return;
    const trigger = findTrigger(target);
    if (!trigger && !popover.link) return;
    hoverTimer = setTimeout(() => {
      if (popover.isPinned || signal.aborted) return;
      if (trigger) popover.open(trigger.link, trigger.template, false);
      else popover.close();
    }, HOVER_DELAY_MS);
  });
};

class Popover {
  link?: HTMLElement;
  /** A pinned popover has the focus, and stays open when the pointer leaves. */
  isPinned = false;
  private element = createElement("div", { className: "popover", tabIndex: -1 });
  private linkObserver = new IntersectionObserver((entries) => {
    if (!entries.at(-1)!.isIntersecting) this.close();
  });

  constructor(private page: HTMLElement, signal: AbortSignal) {
    this.element.setAttribute("role", "dialog");
    const closeIfOutside = ({ target }: Event) => {
      if (!this.contains(target) && !this.link?.contains(target as Node)) this.close();
    };
    // Capturing, so that Escape closes the popover instead of leaving the slides.
    const options = { signal, capture: true };
    addEventListener("keydown", (event) => this.handleKey(event), options);
    addEventListener("pointerdown", closeIfOutside, options);
    addEventListener("focusin", closeIfOutside, options);
    addEventListener("scroll", () => this.updatePosition(), options);
    addEventListener("resize", () => this.updatePosition(), options);
    addEventListener("hashchange", () => this.close(), options);
    signal.addEventListener("abort", () => this.close());
  }

  contains(target: EventTarget | null): boolean {
    return target instanceof Node && this.element.contains(target);
  }

  open(link: HTMLElement, template: HTMLTemplateElement, isPinned: boolean): void {
    // A link within the popover replaces the content, and the popover stays at the first link.
    const anchor = this.contains(link) ? this.link! : link;
    this.close();
    [this.link, this.isPinned] = [anchor, isPinned];
    this.element.setAttribute("aria-label", link.textContent!);
    this.element.replaceChildren(template.content.cloneNode(true));
    this.page.append(this.element);
    anchor.setAttribute("aria-expanded", "true");
    this.linkObserver.observe(anchor);
    this.updatePosition();
    if (isPinned) this.element.focus({ preventScroll: true });
  }

  close(): void {
    const { link } = this;
    if (!link) return;
    [this.link, this.isPinned] = [undefined, false];
    if (this.contains(document.activeElement)) link.focus({ preventScroll: true });
    link.removeAttribute("aria-expanded");
    this.linkObserver.disconnect();
    this.element.remove();
  }

  private handleKey(event: KeyboardEvent): void {
    if (!this.link) return;
    if (event.key === "Escape") {
      event.stopImmediatePropagation();
      this.close();
    } else if (event.key === "Tab") {
      // The popover is last in the document, so tabbing out of it continues from its link.
      const stops = [this.element, ...queryElements(this.element, "a[href], [tabindex='0']")];
      if (event.target !== stops.at(event.shiftKey ? 0 : -1)) return;
      if (event.shiftKey) event.preventDefault();
      this.close();
    }
  }

  /** Below the link, or above it if only that fits. */
  private updatePosition(): void {
    if (!this.link) return;
    const link = this.link.getBoundingClientRect(), { offsetWidth, offsetHeight } = this.element;
    const maxLeft = document.documentElement.clientWidth - offsetWidth - GAP_PX;
    const left = Math.max(GAP_PX, Math.min(maxLeft, (link.left + link.right - offsetWidth) / 2));
    const below = link.bottom + GAP_PX, above = link.top - GAP_PX - offsetHeight;
    const top = below + offsetHeight > innerHeight && above >= 0 ? above : below;
    Object.assign(this.element.style, { left: `${left}px`, top: `${top}px` });
  }
}
