import { PLACEHOLDER } from "../checks/placeholders";
import { isObject } from "../json";

export const FIELD_NAMES = [
  "id",
  "input",
  "output",
  "reference",
  "contexts",
  "output_a",
  "output_b",
  "outputs",
  "model",
  "model_a",
  "model_b",
  "steps",
  "expected_steps",
  "tools",
  "rubric",
  "checks",
  "label",
  "tags",
] as const;

export type FieldName = (typeof FIELD_NAMES)[number];

/** For each standard field, the name or the path (`reply.choices[0].text`) that holds it. */
export type FieldMap = Partial<Record<FieldName, string>>;

/** A suite's `fields`. Its `gold` is a classifier's right class, which is read as the reference. */
export type FieldPaths = FieldMap & {
  gold?: string;
  /** The columns that a part of the answer is compared with, and so are no reference for all of it. */
  compared?: string[];
};

/** The keys of a suite that bear on what its dataset's columns mean. */
interface ColumnKeys {
  fields?: FieldMap;
  classify?: { column: string };
  checks?: unknown[];
  mode?: string;
  metrics?: unknown[];
}

export function fieldPathsOf({ fields, classify, checks = [], mode, metrics }: ColumnKeys = {}):
  FieldPaths | undefined {
  if (classify) return { ...fields, reference: classify.column, gold: classify.column };
  const judgesWholeAnswer = mode !== undefined || Boolean(metrics?.length);
  const compared = judgesWholeAnswer ? [] : checks.flatMap(comparedBy);
  return compared.length > 0 ? { ...fields, compared } : fields;
}

/** The columns that a check with a `path` names, as the suite writes it. */
function comparedBy(check: unknown): string[] {
  if (!isObject(check) || check.path === undefined) return [];
  if (typeof check.equalsColumn === "string") return [check.equalsColumn];
  const placeholders = check.template ? JSON.stringify(check).matchAll(PLACEHOLDER) : [];
  return Array.from(placeholders, ([, name = ""]) => name.trim());
}

/** What a suite says about where its dataset keeps the rows and their fields. */
export interface SourceKeys {
  /** They win over every known name and shape. */
  fields?: FieldPaths;
  /** Of a workbook. */
  sheet?: string;
}

/** The dataset, to be read as its suite says. */
export function withSourceKeys<Source>(
  source: Source,
  suite: (SourceKeys & ColumnKeys) | undefined,
): Source & SourceKeys {
  return { ...source, fields: fieldPathsOf(suite), sheet: suite?.sheet };
}

/** How a row's fields were understood. */
export interface Mapping {
  /** The known layout that the row has, such as "ShareGPT". */
  shape?: string;
  fields: FieldMap;
  /** The row's other fields. */
  unused: string[];
  /** Where the row has its right class, which no target is given. */
  gold?: string;
}

/** Several of a row's fields could be one standard field, or several sheets the dataset. */
export interface Ambiguity {
  field: FieldName | "sheet";
  candidates: string[];
}
