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
export type FieldPaths = FieldMap & { gold?: string };

export function fieldPathsOf({
  fields,
  classify,
}: { fields?: FieldMap; classify?: { column: string } } = {}): FieldPaths | undefined {
  return classify ? { ...fields, reference: classify.column, gold: classify.column } : fields;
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

/** Several of a row's fields could be one standard field. */
export interface Ambiguity {
  field: FieldName;
  candidates: string[];
}
