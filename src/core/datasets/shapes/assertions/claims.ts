import { asText, isObject, type JsonObject } from "../../../json";
import { checkEntries, statementEntries } from "../reading/expectations";
import { structured } from "../reading/literal";
import { isBlank, listOf, member } from "../reading/values";
import type { Claims, Found, RowView } from "../shape";
import { flattened, isSupported, translate } from "./assertion";

/** A test's `assert` and a table's `__expected` cells, as checks and rubric statements. */
export function assertionClaims(row: RowView): Claims | undefined {
  const list = assertList(row);
  const cells = row.matching(/^__expected\d*$/);
  const sources = list ? [list, ...cells] : cells;
  if (sources.length === 0) return undefined;
  for (const { path } of sources) row.take(path);
  const assertions = [
    ...flattened(list?.value),
    ...cells.flatMap(({ value }) => (isBlank(value) ? [] : [assertionInCell(asText(value))])),
  ];
  if (member(row.find("options")?.value, "transform", "postprocess") !== undefined) {
    cannotRun(row, "The test's transform");
    return {};
  }
  if (assertions.length > 0 && !isBlank(row.find("threshold", "__threshold")?.value)) {
    cannotRun(row, "The test's threshold");
  }

  // The gaps keep each check at its assertion's number, for the message about a mistake in it.
  const checks: unknown[] = [];
  const statements: string[] = [];
  for (const translation of assertions.map(translate)) {
    checks.push("check" in translation ? translation.check : null);
    if ("statements" in translation) statements.push(...translation.statements);
    if ("unsupported" in translation) cannotRun(row, translation.unsupported);
  }
  const path = sources.map((source) => source.path).join(" + ");
  return {
    checks: checks.some(isObject) ? joined(row, "checks", { path, value: checks }) : undefined,
    rubric: statements.length > 0 ? joined(row, "rubric", { path, value: statements }) : undefined,
  };
}

function cannotRun(row: RowView, what: string): void {
  const warning = `${what} is not supported in a file of tests alone, so the row is an error. Run the promptfoo config that names this file, or remove it.`;
  row.warnings.push(warning);
  row.unrunnable ??= warning;
}

/** Other datasets use the name `assert` for lines of code. */
function assertList(row: RowView): Found | undefined {
  const found = row.free("assert");
  if (!found) return undefined;
  const value = structured(found.value);
  const isPromptfoo = row.find("vars") ?? listOf(value).some((entry) => member(entry, "type"));
  return isPromptfoo ? { path: found.path, value } : undefined;
}

/** A test that also has the field itself keeps both. */
function joined(
  row: RowView,
  field: "checks" | "rubric",
  { path, value }: { path: string; value: unknown[] },
): Claims["checks"] {
  const own = row.free(field);
  if (!own) return { path, value, settled: true };
  row.take(own.path);
  const entriesOf = field === "checks" ? checkEntries : statementEntries;
  const both = [...value, ...entriesOf(own.value)];
  return { path: `${path} + ${own.path}`, value: both, settled: true };
}

const OLDER_NAMES = new Map([
  ["grade", "llm-rubric"],
  ["fn", "javascript"],
  ["eval", "javascript"],
]);
/** These must be known too, or such a cell would pass for the text that the answer must equal. */
const OTHER_TYPES = new Set(
  `answer-relevance bleu classifier contains-html contains-sql contains-xml context-faithfulness
  context-recall context-relevance conversation-relevance cost finish-reason gleu guardrails is-html
  is-refusal is-sql is-valid-function-call is-valid-openai-function-call is-valid-openai-tools-call
  is-xml javascript latency levenshtein max-score meteor moderation numeric-match perplexity
  perplexity-score pi python rouge-l rouge-n rouge-s ruby search-rubric select-best similar
  skill-used tool-call-f1 trace-error-spans trace-span-count trace-span-duration trajectory
  webhook`.split(/\s+/),
);
const TYPED = /^(not-)?([a-z][a-z\d-]*)(?:\(([\d.]+)\))?(?::(.*))?$/s;

/** The assertion in an `__expected` cell: `TYPE: VALUE`, `TYPE(THRESHOLD): VALUE`, or a bare text. */
export function assertionInCell(cell: string): JsonObject {
  const [, not = "", written = "", threshold, value] = TYPED.exec(cell.trim()) ?? [];
  const type = OLDER_NAMES.get(written) ?? written;
  if (!isSupported(type) && !OTHER_TYPES.has(type)) return { type: "equals", value: cell };
  return { type: not + type, value: value?.trim(), threshold };
}
