// Generates and renders the variants of a generated question.
import { queryElement, queryElements } from "../core/dom.ts";
import { getSourceText, typesetFormulas } from "../core/math.ts";
import { loadScript, site } from "../core/site.ts";
import { python } from "../python/client.ts";
import type { QuestionParts, VariantRequest } from "../python/messages.ts";
import { type Entry, isRecord, parseJson, type Work } from "./entry.ts";

type VariantCache = Pick<Entry, "cache" | "cacheBuild">;

const SEED_COUNT = 1_000_000;

export const parseSeed = ({ seed }: Work) => /^\d{1,7}$/.test(seed) ? Number(seed) : 0;

export class Variants {
  seed = 0;
  /** False while the form shows another build's variant, or the default for lack of a cache. */
  isCurrent = true;
  private defaultParts: QuestionParts;
  private renderedCache?: string;
  /** Changes whenever the generator's output can. */
  private build: string;

  constructor(private form: HTMLElement) {
    this.defaultParts = Object.fromEntries(
      this.getSlots().map((slot) => [slot.dataset.part, slot.innerHTML]),
    );
    this.build = form.dataset.variants ?? site.build;
  }

  async chooseSeed(): Promise<number> {
    const { variants } = this.form.dataset;
    if (variants) return (this.seed + 1) % (await loadScript<QuestionParts[]>(variants)).length;
    return 1 + Math.floor(Math.random() * SEED_COUNT);
  }

  /**
   * With solutions hidden, the variants are precomputed and their Python source is not published.
   */
  async generateVariant(seed: number): Promise<VariantCache> {
    const { variants, module } = this.form.dataset, cacheBuild = this.build;
    if (variants) {
      const prebuilt = await loadScript<QuestionParts[]>(variants);
      return { cache: JSON.stringify(prebuilt[seed % prebuilt.length]), cacheBuild };
    }
    const argument = JSON.stringify({ name: module!, seed } satisfies VariantRequest);
    const call = {
      module: "pycore.practice.variants",
      name: "generate_variant_to_json",
      bundles: [],
    };
    return { cache: await python.call({ ...call, argument }), cacheBuild };
  }

  /** Returns whether the variant of `seed` was rendered. Without a cache, renders the default. */
  render(seed: number, { cache, cacheBuild }: VariantCache): boolean {
    const parts = seed ? this.parseCache(cache) : undefined;
    this.seed = parts ? seed : 0;
    this.isCurrent = !seed || (!!parts && cacheBuild === this.build);
    if (this.renderedCache !== (parts && cache)) {
      this.renderedCache = parts && cache;
      for (const slot of this.getSlots()) {
        slot.innerHTML = (parts ?? this.defaultParts)[slot.dataset.part as keyof QuestionParts];
      }
      typesetFormulas(this.form);
    }
    return this.seed === seed;
  }

  /**
   * Identifies the rendered numbers and expected answers. It is saved with the student's answer.
   */
  getIdentity(): Work {
    const numbers = getSourceText(queryElement(this.form, "[data-part=prompt]")).match(
      /-?\d+(\.\d+)?/g,
    );
    const labels = queryElements(this.form, ".blank input").map((input) =>
      input.dataset.label ?? input.getAttribute("aria-label")
    );
    const answers = queryElements(this.form, "[data-part=expected] > [data-right]")
      .map(({ dataset }) => [dataset.value, dataset.places, dataset.tolerance]);
    return {
      seed: String(this.seed),
      promptHash: hashValue([numbers, labels.length > 1 && labels]),
      answerHash: hashValue(answers),
    };
  }

  private parseCache(cache = ""): QuestionParts | undefined {
    const parts = parseJson(cache);
    const isValid = isRecord(parts) &&
      Object.keys(this.defaultParts).every((name) => typeof parts[name] === "string");
    return isValid ? parts as QuestionParts : undefined;
  }

  private getSlots(): HTMLElement[] {
    return queryElements(this.form, "[data-part]");
  }
}

/** 32-bit FNV-1a. */
function hashValue(value: unknown): string {
  let hash = 0x811c9dc5;
  for (const character of JSON.stringify(value)) {
    hash = Math.imul(hash ^ character.codePointAt(0)!, 0x01000193);
  }
  return (hash >>> 0).toString(36);
}
