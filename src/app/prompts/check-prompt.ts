import type { JsonObject } from "../../core/json";
import { judgesChats } from "../../core/judging/mode";
import { MODES } from "../../core/modes/modes";
import type { Problem } from "../../core/problem";
import { variableProblems } from "../../core/prompts/authoring/columns";
import { describeFault } from "../../core/prompts/rendering";
import {
  readingOf,
  type RenderFault,
  type Template,
  type Variable,
} from "../../core/prompts/template";
import { formatCount, plural } from "../../core/runs/wording";
import { renderRow } from "../../core/targets/generation";
import type { Suite } from "../../core/suite/schema";
import { RowUse } from "../../core/targets/row-use";
import { openingOf, scriptOf } from "../../core/targets/script";
import { isSystemPrompt } from "../../core/targets/system-prompt";
import { UnsentParts } from "../../core/targets/unsent-parts";
import { variablesOf } from "../../core/targets/variables";
import { inTimeSlices } from "../../engine/time-slices";
import type { PromptRows } from "./prompt-rows";

interface Failure {
  fault: RenderFault;
  firstLine: number;
  rows: number;
}

/**
 * What would stop a dataset from filling a template, or keep its questions from the target. Its cost
 * does not grow with the dataset.
 */
export async function checkPrompt(
  template: Template,
  rows: PromptRows,
  suite: Suite = {},
): Promise<Problem[]> {
  const { variables } = readingOf(template, everyField(rows));
  const lacking = variableProblems(variables, rows.columns, rows.name);
  const asRun = forRows(template, rows);
  const unsent =
    asRun.usesRows && asksModel(suite) ? new UnsentParts(suite, ["question"]) : undefined;
  // A chat fills the prompt with its first turn, which a simulated user may have yet to write.
  const plays = suite.mode !== undefined && judgesChats(MODES[suite.mode]);
  const first = plays ? rows.first.map((row) => openingOf(row, scriptOf(row))) : rows.first;
  const failures = await tryFirstRows(asRun, variables, { first, columns: rows.columns }, unsent);
  const errors = [...lacking, ...failures.map((failure) => toProblem(failure, rows))];
  // A misspelt {{qestion}} needs no second report.
  if (!unsent || errors.some(({ severity }) => severity === "error")) return errors;
  const warnings = unsent
    .warnings("this prompt")
    .map((message): Problem => ({ line: 1, severity: "warning", message }));
  return [...errors, ...warnings];
}

/** A program is given the whole row, whatever the prompt holds. */
function asksModel({ target }: Suite): boolean {
  return [target].flat().some((one) => typeof one !== "object" || one.model !== undefined);
}

/** The template as a run of these rows would have it: a system prompt for all of them, or for none. */
function forRows(template: Template, rows: PromptRows): Template {
  return { ...template, usesRows: !isSystemPrompt(template, everyField(rows)) };
}

function everyField({ columns }: PromptRows): JsonObject {
  return Object.fromEntries(columns.all.map(({ name, sample }) => [name, sample]));
}

/** Only rendering finds a missing part of a field, or a variable that a condition makes necessary. */
async function tryFirstRows(
  template: Template,
  uses: Variable[],
  { first, columns }: Pick<PromptRows, "first" | "columns">,
  unsent: UnsentParts | undefined,
): Promise<Failure[]> {
  const required = uses.filter(({ name, need }) => need === "required" && !columns.isStem(name));
  const failures = new Map<string, Failure>();
  for await (const row of inTimeSlices(first)) {
    const variables = variablesOf(row);
    if (required.some(({ name }) => (variables[name] ?? null) === null)) continue;
    const rendered = renderRow(template, row);
    if (!("fault" in rendered)) {
      const own = unsent && template.render(variables);
      if (own && "messages" in own) unsent.add(new RowUse(row, template, own.messages));
      continue;
    }
    const { fault } = rendered;
    // Every other row might take as long to fail.
    if (fault.ofPrompt) return [{ fault, firstLine: row.line, rows: 1 }];
    const place = `${fault.line}:${fault.column}`;
    const failure = failures.get(place) ?? { fault, firstLine: row.line, rows: 0 };
    failure.rows++;
    failures.set(place, failure);
  }
  return [...failures.values()];
}

function toProblem({ fault, firstLine, rows }: Failure, dataset: PromptRows): Problem {
  const tried = dataset.first.length;
  const among = tried < dataset.count ? `the first ${plural(tried, "row")}` : plural(tried, "row");
  const more = rows > 1 ? ` This fails in ${formatCount(rows)} of ${among}.` : "";
  return {
    line: fault.line ?? 1,
    column: fault.column,
    severity: "error",
    message: describeFault(fault, `The row on line ${firstLine} of ${dataset.name}`) + more,
  };
}
