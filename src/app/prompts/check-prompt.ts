import type { Problem } from "../../core/problem";
import { variableProblems } from "../../core/prompts/authoring/columns";
import { describeFault } from "../../core/prompts/rendering";
import type { RenderFault, Template } from "../../core/prompts/template";
import { formatCount, plural } from "../../core/runs/wording";
import { variablesOf } from "../../core/targets/generation";
import { inTimeSlices } from "../../engine/time-slices";
import type { PromptRows } from "./prompt-rows";

interface Failure {
  fault: RenderFault;
  firstLine: number;
  rows: number;
}

/** What would stop a dataset from filling a template. Its cost does not grow with the dataset. */
export async function checkPrompt(template: Template, rows: PromptRows): Promise<Problem[]> {
  const lacking = variableProblems(template.variables, rows.columns, rows.name);
  const failures = await tryFirstRows(template, rows);
  return [...lacking, ...failures.map((failure) => toProblem(failure, rows))];
}

/** Only rendering finds a missing part of a field, or a variable that a condition makes necessary. */
async function tryFirstRows(
  template: Template,
  { first, columns }: PromptRows,
): Promise<Failure[]> {
  const required = template.variables.filter(
    ({ name, need }) => need === "required" && !columns.isStem(name),
  );
  const failures = new Map<string, Failure>();
  for await (const row of inTimeSlices(first)) {
    const variables = variablesOf(row);
    if (required.some(({ name }) => (variables[name] ?? null) === null)) continue;
    const rendered = template.render(variables);
    if (!("fault" in rendered)) continue;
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
