import type { RunView } from "../../../app";
import type { FailureGroup } from "../../../core/failures/groups";
import { OTHER } from "../../../core/failures/modes";
import type { FailuresReport } from "../../../core/failures/report";
import { describeCalls, describeSpending, formatCount } from "../../../core/runs/wording";
import {
  describeCount,
  describeFailed,
  describeUnsorted,
} from "../../../core/view-models/failures";
import { paragraphs, runTitle } from "../../output/listing";
import { plain, styled } from "../../output/terminal";

const LINES_SHOWN = 12;

export function describeFailures(report: FailuresReport, run: RunView): string {
  const { modes, spending } = report;
  const spent = [describeCalls(spending), ...describeSpending(spending)].join(" · ");
  return paragraphs([
    [runTitle(run.header), describeFailed(report), describeUnsorted(report) ?? []].flat(),
    ...modes
      .filter(({ id, rows }) => id !== OTHER.id || rows.length > 0)
      .map((mode) => modeLines(mode, run)),
    spending.calls + spending.cachedCalls > 0 ? [styled("dim", spent)] : [],
  ]);
}

function modeLines(mode: FailureGroup, run: RunView): string[] {
  const { name, definition, rows } = mode;
  const lines = rows.slice(0, LINES_SHOWN).flatMap((id) => run.row(id)?.line ?? []);
  const left = rows.length - lines.length;
  const more = left > 0 ? `, and ${formatCount(left)} more; --json lists every one` : "";
  const where = `${lines.length === 1 ? "line" : "lines"} ${lines.join(", ")}${more}`;
  return [
    styled("bold", `${plain(name)}: ${describeCount(mode)}`),
    `  ${plain(definition)}`,
    ...(rows.length > 0 ? [styled("dim", `  ${where}`)] : []),
  ];
}
