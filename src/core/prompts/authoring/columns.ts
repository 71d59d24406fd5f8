import { distance } from "fastest-levenshtein";
import type { Row } from "../../datasets/row";
import { asText } from "../../json";
import type { Problem } from "../../problem";
import { formatCount, plural } from "../../runs/wording";
import { variablesOf } from "../../targets/variables";
import { excerpt, plainName, quoteAll } from "../../text";
import type { Variable } from "../template";

const MOST_LISTED = 8;
const WITHOUT_COLUMN = {
  required: { severity: "error", outcome: "" },
  optional: { severity: "warning", outcome: "" },
  defaulted: { severity: "info", outcome: ", so every row gets its default" },
} as const;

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

/** The variables that a dataset lacks. One that is not required may be missing from some rows. */
export function variableProblems(
  variables: Variable[],
  columns: Columns,
  dataset: string,
): Problem[] {
  if (columns.rows === 0) return [];
  return variables.flatMap(({ name, need, ...place }): Problem[] => {
    if (columns.isStem(name)) return [];
    const column = columns.get(name);
    const { names, isClose } = columns.near(name);
    if (!column) {
      const { severity, outcome } = WITHOUT_COLUMN[need];
      const rows = columns.rows === 1 ? "the only row" : `all ${plural(columns.rows, "row")}`;
      const cure = isClose ? `Did you mean "${names[0]}"?` : listed(names);
      const message = `"${name}" is missing from ${rows} of ${dataset}${outcome}. ${cure}`;
      return [{ ...place, severity, message }];
    }
    if (need !== "required" || column.firstGap === undefined) return [];
    const rows = share(columns.rows - column.rows, columns.rows);
    const message =
      `"${name}" is missing from ${rows} of ${dataset}, first on line ${column.firstGap}. ` +
      (isClose ? `The nearest column is "${names[0]}".` : "Add it there.");
    return [{ ...place, severity: "error", message }];
  });
}

function share(part: number, whole: number): string {
  return `${formatCount(part)} of ${plural(whole, "row")}`;
}

function listed(names: string[]): string {
  if (names.length === 0) return "Add it there.";
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : "";
  return `Its columns, nearest first, are ${quoteAll(names.slice(0, MOST_LISTED))}${more}.`;
}
