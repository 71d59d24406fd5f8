import { misfit } from "../judging/fit";
import type { Problem } from "../problem";
import { excerpt } from "../text";
import { isBinaryDataset } from "./formats/format-names";
import { type DatasetEntry, inputText, type Row } from "./row";
import type { Survey } from "./survey";

type Finding = Pick<Problem, "severity" | "message">;

/** With its line, unless it is a whole workbook's or Parquet file's, which stands as their one row. */
export function problemWithPlace(
  { line, message }: Problem,
  name: string,
  rows: unknown[],
): string {
  return isBinaryDataset(name) && rows.length === 1 ? message : `Line ${line}: ${message}`;
}

/** Finds what is wrong with each row of one reading of a dataset. */
export class RowChecker {
  private readonly firstLines = new Map<string, number>();

  constructor(private readonly survey: Survey) {}

  problemsOf(entry: DatasetEntry): Problem[] {
    const { line } = entry;
    if (entry.kind === "broken") {
      return [{ line, column: entry.column, severity: "error", message: entry.message }];
    }
    const findings = [this.missingField(entry), repeatedId(entry), this.repeatedContent(entry)];
    if (entry.doubt) findings.push({ severity: "error", message: `This row ${entry.doubt}` });
    for (const message of entry.warnings ?? []) findings.push({ severity: "warning", message });
    return findings.flatMap((finding) => (finding ? [{ line, ...finding }] : []));
  }

  private missingField({ content, fault }: Row): Finding | undefined {
    const { mode, suite, hasOutputs, hasInputs } = this.survey;
    if (fault) return { severity: suite.unjudged ? "warning" : "error", message: fault };
    if (!hasOutputs) {
      if (!hasInputs || inputText(content).trim() !== "") return undefined;
      return { severity: "error", message: 'This row has no "input", unlike the others. Add it.' };
    }
    const unfit = misfit(content, mode, suite);
    if (unfit) return { severity: "error", message: unfit };
    const message = mode.rows.warning?.(content);
    return message === undefined ? undefined : { severity: "warning", message };
  }

  private repeatedContent({ hash, line, fault }: Row): Finding | undefined {
    if (fault) return undefined;
    const first = this.firstLines.get(hash);
    if (first === undefined) {
      this.firstLines.set(hash, line);
      return undefined;
    }
    const message = `This row repeats line ${first}, and so counts twice in every mean. Remove one.`;
    return { severity: "warning", message };
  }
}

function repeatedId({ repeatedId: id }: Row): Finding | undefined {
  if (id === undefined) return undefined;
  const message =
    `An earlier row also has the id "${excerpt(id, 60)}". ` +
    "Give each row its own, so that its results follow it.";
  return { severity: "warning", message };
}
