import { entriesOf, type Inspection, inspectDataset } from "../app/inspect-dataset";
import { fileSource } from "../app/sources";
import { locate } from "../app/suite-files";
import { type DatasetSource, inputText } from "../core/datasets/row";
import { formatCount, plural } from "../core/runs/wording";
import { excerpt } from "../core/text";
import { EXIT, type ExitCode } from "./exit-codes";
import { plain, print, styled } from "./terminal";

const JSON_FORMAT = 1;
const ROWS_SHOWN = 10;

export async function showDataset(file: string, flags: { json?: boolean }): Promise<ExitCode> {
  const { datasetPath, suite } = await locate(file);
  const source = fileSource(datasetPath);
  const inspection = await inspectDataset(source, suite?.mode);
  const readable = await (flags.json ? printJson : printText)(source, inspection);
  if (readable === 0) return EXIT.usage;
  return inspection.problems.some(({ severity }) => severity === "error") ? EXIT.failed : EXIT.done;
}

/** Gives the number of readable rows. */
async function printJson(source: DatasetSource, { mode, problems }: Inspection): Promise<number> {
  process.stdout.write(`{"format":${JSON_FORMAT},"mode":"${mode}","rows":[`);
  let readable = 0;
  for await (const entry of entriesOf(source)) {
    if (entry.kind === "broken") continue;
    const row = JSON.stringify({ id: entry.id, line: entry.line, ...entry.content });
    process.stdout.write(`${readable++ === 0 ? "" : ","}\n${row}`);
  }
  print(`\n],"problems":${JSON.stringify(problems)}}`);
  return readable;
}

/** Gives the number of readable rows. */
async function printText(source: DatasetSource, inspection: Inspection): Promise<number> {
  const { mode, rows, problems } = inspection;
  print(styled("bold", `${plain(source.name)} · ${mode} · ${plural(rows.length, "row")}`));
  let readable = 0;
  for await (const entry of entriesOf(source)) {
    if (entry.kind === "broken" || ++readable > ROWS_SHOWN) continue;
    print(plain(`line ${entry.line}  ${entry.id}  ${excerpt(inputText(entry.content), 70)}`));
  }
  if (readable > ROWS_SHOWN) print(styled("dim", `and ${formatCount(readable - ROWS_SHOWN)} more`));
  for (const { line, column = 1, severity, message } of problems) {
    print(plain(`${source.name}:${line}:${column}: ${severity}: ${message}`));
  }
  return readable;
}
