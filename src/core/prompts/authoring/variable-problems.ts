import type { Problem } from "../../problem";
import { formatCount, plural } from "../../runs/wording";
import { quoteAll } from "../../text";
import type { Variable } from "../template";
import type { Columns } from "./columns";

const MOST_LISTED = 8;

const WITHOUT_COLUMN = {
  required: { severity: "error", outcome: "" },
  optional: { severity: "warning", outcome: "" },
  defaulted: { severity: "info", outcome: ", so every row gets its default" },
} as const;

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
