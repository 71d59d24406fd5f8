import type { DatasetEntry } from "../../core/datasets/row";
import { misfit } from "../../core/judging/fit";
import { MODES } from "../../core/modes/modes";
import type { Exchange } from "../../core/runs/run";
import { hintsIn } from "../../core/suite/hints";
import type { JudgingSettings } from "../../core/suite/settings";
import type { SampleRow } from "../../core/trust/diagnostics/alterations";
import type { LeftOutRow, Unscored } from "../../core/trust/diagnostics/diagnostic";
import type { Generator } from "../../engine/rows/generate";
import { diagnosticRowOf } from "./diagnostic-plan";

/** A row with its output, or the reason why the judge cannot be asked about it. */
export async function gatherRow(
  entry: DatasetEntry,
  generator: Generator | undefined,
  settings: JudgingSettings,
): Promise<{ row: SampleRow | LeftOutRow; exchanges: Exchange[] }> {
  if (entry.kind === "broken") {
    const outcome = inError("unreadable", entry.message);
    return { row: { ...diagnosticRowOf(entry, {}), outcome }, exchanges: [] };
  }
  const made = (await generator?.generate(entry)) ?? { content: entry.content, exchanges: [] };
  const { exchanges } = made;
  if ("outcome" in made) {
    return { row: { ...diagnosticRowOf(entry, entry.content), outcome: made.outcome }, exchanges };
  }
  const { content } = made;
  const unfit = misfit(content, MODES[settings.mode], hintsIn(settings));
  const found = unfit ? { outcome: inError("missing-field", unfit) } : { content };
  return { row: { ...diagnosticRowOf(entry, content), ...found }, exchanges };
}

function inError(code: string, message: string): Unscored {
  return { status: "error", error: { code, message } };
}
