import { distance } from "fastest-levenshtein";
import type { Row } from "../../datasets/row";
import { asText } from "../../json";
import { variablesOf } from "../../targets/generation";
import { excerpt, plainName } from "../../text";

const SAMPLE_LENGTH = 300;
const LETTERS_PER_SLIP = 3;

/** A name that a prompt can use as a variable. */
export interface Column {
  name: string;
  /** How many rows have it. A null does not count. */
  rows: number;
  /** The line of the first row that lacks it. */
  firstGap?: number;
  /** The start of the first value that is not blank. */
  sample: string;
  /** For a standard name that the file does not use itself: the field that it stands for. */
  standsFor?: string;
}

/** Counts a dataset's columns, so that a prompt can be checked without reading it again. */
export class Columns {
  rows = 0;
  private firstLine: number | undefined;
  private readonly byName = new Map<string, Column>();
  private readonly gapless = new Set<Column>();

  get all(): Column[] {
    return [...this.byName.values()];
  }

  get(name: string): Column | undefined {
    return this.byName.get(name);
  }

  /** Whether the name only starts columns such as `buyer.name`, as a CSV file may have. */
  isStem(name: string): boolean {
    const isPart = (other: string): boolean => other.split(/[.[]/)[0] === name;
    return !this.byName.has(name) && [...this.byName.keys()].some(isPart);
  }

  add(row: Row): void {
    const variables = variablesOf(row);
    for (const [name, value] of Object.entries(variables)) {
      if (value === undefined || value === null) continue;
      const column = this.byName.get(name) ?? this.open(name, row);
      column.rows++;
      column.sample ||= excerpt(asText(value), SAMPLE_LENGTH);
    }
    for (const column of this.gapless) {
      if (column.rows > this.rows) continue;
      column.firstGap = row.line;
      this.gapless.delete(column);
    }
    this.firstLine ??= row.line;
    this.rows++;
  }

  /** The other columns, nearest in spelling first, and whether that one could be a slip. */
  near(name: string): { names: string[]; isClose: boolean } {
    const wanted = plainName(name);
    const ranked = [...this.byName.keys()]
      .filter((other) => other !== name)
      .map((other) => ({ other, edits: distance(wanted, plainName(other)) }))
      .sort((one, another) => one.edits - another.edits);
    const isClose = (ranked[0]?.edits ?? Infinity) <= Math.ceil(wanted.length / LETTERS_PER_SLIP);
    return { names: ranked.map(({ other }) => other), isClose };
  }

  private open(name: string, { fields, mapping }: Row): Column {
    const paths: Record<string, string | undefined> = mapping.fields;
    const standsFor = Object.hasOwn(fields, name) ? undefined : paths[name];
    const column = { name, rows: 0, firstGap: this.firstLine, sample: "", standsFor };
    this.byName.set(name, column);
    if (this.rows === 0) this.gapless.add(column);
    return column;
  }
}
