import {
  chooseSome,
  entriesOf,
  type FileSource,
  inspectDataset,
  type Inspection,
} from "../../../app";
import { withWrittenChecks } from "../../../core/checks/write-check";
import { problemWithPlace } from "../../../core/datasets/problems";
import { inputText, type Row } from "../../../core/datasets/row";
import type { Subset } from "../../../core/datasets/subset";
import type { JsonObject } from "../../../core/json";
import type { Problem } from "../../../core/problem";
import { formatCount, plural } from "../../../core/runs/wording";
import { excerpt } from "../../../core/text";
import { EXIT, type ExitCode } from "../../exit-codes";
import { type SubsetFlags, subsetOf } from "../../flags/subset-flags";
import { describeReading } from "../../output/dataset-wording";
import { plain, print, stream, styled, tell } from "../../output/terminal";
import { openDataset } from "./open-dataset";

const JSON_FORMAT = 1;
const ROWS_SHOWN = 10;
const PROBLEMS_SHOWN = 20;
const NO_OUTPUTS = "No row has an output: judging this dataset needs a prompt or a target.";

type ShowFlags = SubsetFlags & { json?: boolean };

interface ValidateFlags {
  strict?: boolean;
  json?: boolean;
}

export async function showDataset(file: string, flags: ShowFlags): Promise<ExitCode> {
  const subset = subsetOf(flags);
  const { source, hints, layers } = await openDataset(file);
  const whole = await inspectDataset(source, hints, { layers });
  const fault = whyUnusable(source, whole);
  const shown = subset && !fault ? narrow(source, whole, subset) : whole;
  await (flags.json ? printJson : printText)(source, shown, subset);
  return conclude(fault, count(shown.problems, "error") > 0);
}

export async function validateDataset(file: string, flags: ValidateFlags): Promise<ExitCode> {
  const { source, hints, layers } = await openDataset(file);
  const inspection = await inspectDataset(source, hints, { layers });
  const { problems, notices } = inspection;
  const rows = inspection.rows.length;
  const errors = count(problems, "error");
  const warnings = count(problems, "warning");
  const fault = whyUnusable(source, inspection);
  const failed = errors > 0 || (flags.strict === true && warnings > 0);

  if (flags.json) {
    const valid = !fault && !failed;
    print(JSON.stringify({ ...headOf(inspection), valid, rows, errors, warnings, problems }));
  } else {
    notices.forEach(tell);
    for (const problem of problems) print(describeProblem(source, problem));
    print([plural(rows, "row"), plural(errors, "error"), plural(warnings, "warning")].join(" · "));
  }
  return conclude(fault, failed);
}

function count(problems: Problem[], wanted: Problem["severity"]): number {
  return problems.filter(({ severity }) => severity === wanted).length;
}

function whyUnusable({ path }: FileSource, inspection: Inspection): string | undefined {
  const { rows, problems, ambiguity } = inspection;
  if (rows.length === 0) return `${path} has no rows.`;
  if (ambiguity && ambiguity.field !== "sheet") {
    const { field, candidates } = ambiguity;
    const names = candidates.map((name) => `"${name}"`).join(" or ");
    return `In ${path}, the ${field} could be ${names}. Say which in the suite: fields: { ${field}: NAME }`;
  }
  if (rows.some(({ unreadable }) => !unreadable)) return undefined;
  const why = problems[0] ? ` ${problemWithPlace(problems[0], path, rows)}` : "";
  return `No row of ${path} can be read.${why}`;
}

function conclude(fault: string | undefined, failed: boolean): ExitCode {
  if (fault === undefined) return failed ? EXIT.failed : EXIT.done;
  tell(fault);
  return EXIT.usage;
}

/** The subset's rows, and their problems alone. */
function narrow(source: FileSource, whole: Inspection, subset: Subset): Inspection {
  const rows = chooseSome(source, whole.rows, subset);
  const lines = new Set(rows.map(({ line }) => line));
  return { ...whole, rows, problems: whole.problems.filter(({ line }) => lines.has(line)) };
}

async function* readableRows(source: FileSource, { rows }: Inspection): AsyncGenerator<Row> {
  const ids = new Set(rows.map(({ id }) => id));
  for await (const entry of entriesOf(source)) {
    if (entry.kind === "row" && ids.has(entry.id)) yield entry;
  }
}

function headOf(inspection: Inspection): JsonObject {
  const { mode, fingerprint, mapping, notices, hasOutputs, ambiguity = null } = inspection;
  return { format: JSON_FORMAT, mode, fingerprint, mapping, ambiguity, hasOutputs, notices };
}

async function printJson(source: FileSource, shown: Inspection, subset?: Subset): Promise<void> {
  const head = JSON.stringify({ ...headOf(shown), subset: subset ?? null });
  await stream(`${head.slice(0, -1)},"rows":[`);
  let written = 0;
  for await (const { id, line, endLine, hash, content } of readableRows(source, shown)) {
    const fields = withWrittenChecks(content);
    const row = JSON.stringify({ id, line, endLine, fingerprint: hash, ...fields });
    await stream(`${written++ === 0 ? "" : ","}\n${row}`);
  }
  print(`\n],"problems":${JSON.stringify(shown.problems)}}`);
}

async function printText(source: FileSource, shown: Inspection, subset?: Subset): Promise<void> {
  const { mode, rows, problems, mapping, fingerprint, notices, hasOutputs } = shown;
  const readable = rows.filter(({ unreadable }) => !unreadable).length;
  print(styled("bold", `${plain(source.name)} · ${mode} · ${plural(rows.length, "row")}`));
  [...describeReading(mapping, subset), ...notices].map(plain).forEach(print);
  if (readable > 0 && !hasOutputs && !shown.unknown.includes("input")) print(NO_OUTPUTS);

  let listed = 0;
  for await (const { line, id, content } of readableRows(source, shown)) {
    print(plain(`line ${line}  ${id}  ${excerpt(inputText(content), 70)}`));
    if (++listed === ROWS_SHOWN) break;
  }
  printRest(readable - listed, "--json lists every row");
  for (const problem of problems.slice(0, PROBLEMS_SHOWN)) print(describeProblem(source, problem));
  printRest(problems.length - PROBLEMS_SHOWN, "datasets validate lists every problem");
  print(styled("dim", `Dataset fingerprint ${fingerprint}`));
}

function printRest(left: number, hint: string): void {
  if (left > 0) print(styled("dim", `and ${formatCount(left)} more; ${hint}`));
}

function describeProblem({ path }: FileSource, problem: Problem): string {
  const { line, column = 1, severity, message } = problem;
  return plain(`${path}:${line}:${column}: ${severity}: ${message}`);
}
