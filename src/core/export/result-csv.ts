import { stringify } from "csv-stringify/sync";
import { FIELD_NAMES } from "../datasets/mapping";
import { asText } from "../json";
import { allMetrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import { TARGET_FIGURES } from "../runs/target-figures";
import type { JudgingSettings } from "../suite/settings";
import type { ExportedRow } from "./export-row";
import type { RowJson } from "./result-json";
import { showsScores } from "./shown-scores";

/** Without it, Excel reads UTF-8 as the system's code page. */
const BYTE_ORDER_MARK = "\ufeff";

/** Some spreadsheets trim a cell first, and some take the full-width signs too. */
const FORMULA_START = /^(?:[\t\r]|[\s\p{Cc}]*[=+\-@＝＋－＠])/u;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;

export interface Column {
  name: string;
  of: (row: ExportedRow["result"], columns: ExportedRow["columns"]) => unknown;
}

const CLASS_COLUMNS = (["expected", "actual"] as const).map((part): Column => ({
  name: `classes.${part}`,
  of: (row) => row.classes?.[part],
}));

/** The columns that only some runs have, as far as this row has them. */
export function columnsFilledBy(row: RowJson): string[] {
  return [
    ...FIELD_NAMES.filter((name) => name in row),
    ...Object.keys(row.metrics).map((name) => `metrics.${name}`),
    ...(row.checkResults.length > 0 ? ["checkResults"] : []),
    ...(row.findings ? ["findings"] : []),
    ...(row.classes ? ["classes"] : []),
    ...TARGET_FIGURES.filter((name) => name in row),
  ];
}

/** `present` names the optional columns that some row fills, and `others` the dataset's own. */
export function csvColumns(
  present: Set<string>,
  others: Set<string>,
  settings: JudgingSettings,
): Column[] {
  const { mode, criteria, metrics } = settings;
  const own = (name: string): Column => ({ name, of: (row) => row[name] });
  const sides = MODES[mode].verdictKind === "winner" ? (["a", "b"] as const) : [];
  const parts = ["score", ...sides, "reason"] as const;
  return [
    ...FIELD_NAMES.filter((name) => name === "id" || present.has(name)).map(own),
    ...["line", "status", "score", "pass", "winner"].map(own),
    ...criteria.flatMap(({ name }) =>
      parts.map((part): Column => ({
        name: `criteria.${name}.${part}`,
        of: (row) => row.criteria[name]?.[part],
      })),
    ),
    ...["feedback", "judges", "warnings", "notes", "error"].map(own),
    ...allMetrics(metrics)
      .map((name): Column => ({
        name: `metrics.${name}`,
        of: (row) => row.metrics[name],
      }))
      .filter(({ name }) => present.has(name)),
    ...(present.has("classes") ? CLASS_COLUMNS : []),
    ...["checkResults", "findings", ...TARGET_FIGURES].filter((name) => present.has(name)).map(own),
    // Scripts and sheets may count on the places of the columns above, so new ones go here.
    own("reason"),
    ...(showsScores(settings) ? [own("shownScore"), ...criteria.map(shownCriterion)] : []),
    ...Array.from(others, datasetColumn),
  ];
}

function shownCriterion({ name }: { name: string }): Column {
  return { name: `shownCriteria.${name}`, of: (row) => row.shownCriteria[name] };
}

function datasetColumn(name: string): Column {
  return { name, of: (_row, columns) => (Object.hasOwn(columns, name) ? columns[name] : null) };
}

export function csvHeader(columns: Column[]): string {
  return BYTE_ORDER_MARK + csvLine(columns.map(({ name }) => name));
}

export function csvRow(columns: Column[], row: ExportedRow): string {
  return csvLine(columns.map((column) => column.of(row.result, row.columns)));
}

function csvLine(values: unknown[]): string {
  // All text is quoted, as spreadsheets may also split on a tab, a semicolon or a lone newline.
  return stringify([values.map(toCell)], { quoted_string: true, record_delimiter: "windows" });
}

function toCell(value: unknown): string | number | null {
  if (value === undefined || value === null) return null;
  if (typeof value === "number") return value;
  const text = asText(value);
  return isFormula(text) ? `'${text}` : text;
}

export function isFormula(text: string): boolean {
  return FORMULA_START.test(text) && !NEGATIVE_NUMBER.test(text);
}
