// Keeps the writer's rows that fill the prompt and are new.

import { isFormula } from "../export/result-csv";
import { digest } from "../hash";
import { canonicalJson, isObject, type JsonObject } from "../json";
import type { Template } from "../prompts/template";
import { plainName } from "../text";
import { NearDuplicates } from "./near-duplicates";
import { GENERATED_TAG, type GeneratedRow } from "./report";
import { fitted, mapValues, type Shape, textsIn } from "./shapes";

const LONGEST_ROW = 50_000;

interface Setup {
  template: Template;
  shapes: Record<string, Shape>;
  existing: { id: string; values: JsonObject }[];
  /** A spreadsheet would run a cell that starts as a formula does. */
  isTable: boolean;
}

export class RowPool {
  readonly rows: GeneratedRow[] = [];
  readonly dropped = { duplicates: 0, unfit: 0 };
  private readonly seen = new NearDuplicates();
  private readonly ids: Set<string>;

  constructor(private readonly setup: Setup) {
    this.ids = new Set(setup.existing.map(({ id }) => id));
    for (const { values } of setup.existing) this.seen.add(textsOf(values));
  }

  /** Whether the row is kept. */
  offer(given: unknown, tag: string): boolean {
    const values = this.valuesOf(given);
    if (!values) {
      this.dropped.unfit++;
      return false;
    }
    const id = `gen-${digest(canonicalJson(values), 8)}`;
    if (this.ids.has(id) || this.seen.has(textsOf(values))) {
      this.dropped.duplicates++;
      return false;
    }
    this.ids.add(id);
    this.seen.add(textsOf(values));
    this.rows.push({ id, values, tags: [GENERATED_TAG, tag] });
    return true;
  }

  /** Only the prompt's variables are taken, so an answer that the writer adds is left behind. */
  private valuesOf(given: unknown): JsonObject | undefined {
    const { shapes, template, isTable } = this.setup;
    const [only, other] = Object.keys(shapes);
    const isBare = typeof given === "string" && only !== undefined && other === undefined;
    const row = isBare ? { [only]: given } : given;
    if (!isObject(row)) return undefined;
    const values = mapValues(shapes, (shape, name) => {
      const key = Object.keys(row).find((one) => plainName(one) === plainName(name));
      return fitted(row[Object.hasOwn(row, name) ? name : (key ?? name)], shape);
    });
    const cells = Object.values(values);
    const texts = textsIn(values);
    const isFit =
      !cells.some((one) => one === undefined || (typeof one === "string" && one.trim() === "")) &&
      !texts.some((text) => text === "<text>" || /\p{Surrogate}|\0/u.test(text)) &&
      texts.join("").length <= LONGEST_ROW &&
      !(isTable && cells.some((one) => typeof one === "string" && isFormula(one)));
    return isFit && "messages" in template.render(values) ? values : undefined;
  }
}

function textsOf(values: JsonObject): string[] {
  return Object.values(values).map((value) => textsIn(value).join(" "));
}
