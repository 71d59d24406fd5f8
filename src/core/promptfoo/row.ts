import { type MappedFields, mapFields } from "../datasets/fields";
import type { GoodRecord } from "../datasets/formats/record";
import type { FieldMap } from "../datasets/mapping";
import { asText, canonicalJson } from "../json";
import { singlesOf, type Test } from "./test";

const SHAPE = "promptfoo tests";
const NO_VARIABLES = "This test has no variables.";

/**
 * A config's test as a row. Where the config has prompts, the variables are theirs alone, so one
 * that is called `answer` or `id` means nothing more. Without prompts, they are fields as usual.
 */
export function mapTest(
  { fields, hasPrompts }: GoodRecord,
  test: Test,
  map: FieldMap | undefined,
): ReturnType<typeof mapFields> {
  const { vars, ...described } = fields;
  const given = test.output === undefined ? {} : { providerOutput: asText(test.output) };
  const areOwn = hasPrompts && Object.keys(map ?? {}).length === 0;
  const mapped = mapFields({ ...described, ...given, vars: areOwn ? {} : vars }, map);
  if ("problem" in mapped) return mapped;

  const statements = singlesOf(test).flatMap((one) =>
    one.kind === "graded" ? one.statements : [],
  );
  const rubric = [
    ...(mapped.content.rubric ?? []),
    ...[...new Set(statements)].map((text) => ({ text })),
  ];
  const content = { ...mapped.content, test, ...(rubric.length > 0 && { rubric }) };
  const faults = test.fault ? [test.fault] : [];
  const whole: MappedFields = {
    ...mapped,
    content,
    notices: [...mapped.notices, ...faults],
    warnings: [...mapped.warnings, ...faults],
    unrunnable: test.fault ?? mapped.unrunnable,
  };
  // Where a prompt of ours is filled from them, the judge is shown the variables as for any row.
  if (!areOwn && (content.input !== undefined || content.output === undefined)) return whole;
  content.input = variablesAsText(test);
  const mapping = { shape: SHAPE, fields: { ...mapped.mapping.fields, input: "vars" }, unused: [] };
  return { ...whole, mapping, asked: canonicalJson([vars, fields.description]) };
}

function variablesAsText({ vars, about }: Test): string {
  const lines = Object.entries(vars).map(([name, value]) => `${name}: ${asText(value)}`);
  return lines.length > 0 ? lines.join("\n") : asText(about?.description ?? NO_VARIABLES);
}
