import type { Label } from "../../datasets/labels";
import { MODES } from "../../modes/modes";
import type { RunHeader } from "../../runs/run";
import { POINTS_OF_B } from "../../runs/verdict";
import type { RowSummary } from "../../runs/view";
import { denormalise, normalise, reaches, type Scale } from "../../scale";
import type { JudgingSettings } from "../../suite/settings";
import { byTime, isOnScale, type LabelLine, type LabelValue } from "./label-lines";
import type { RowLabel, VerdictClass } from "./report";

export type ScoredRow = RowSummary & { score: number };

type Labellable = Pick<RowSummary, "id" | "line" | "datasetLabel">;

/** A row of a run, with all that people have said of it. */
export interface LabelledRow<Summary extends Labellable = ScoredRow> {
  summary: Summary;
  /** The label that counts: the file's, else the dataset's. */
  label?: Label;
  /** That label, or else a stale one. */
  shown?: RowLabel;
  /** The file's line for this very output, unless it was removed. */
  line?: LabelLine;
  inDataset: boolean;
}

export function isScored(summary: RowSummary): summary is ScoredRow {
  return summary.score !== null;
}

/** Its label shaped the judge, and it has no verdict from a judge that never saw that label. */
export function isWithheld({ taught }: Pick<RowSummary, "taught">): boolean {
  return taught !== undefined && !taught.crossFitted;
}

/** The row without a label that is withheld. */
export function asEvidence(row: LabelledRow): LabelledRow {
  return isWithheld(row.summary) ? { ...row, label: undefined } : row;
}

export function verdictOf({ winner, pass }: RowSummary): VerdictClass {
  return winner ?? (pass ? "pass" : "fail");
}

export function classOf(label: Label): VerdictClass {
  if ("winner" in label) return label.winner;
  return label.pass ? "pass" : "fail";
}

/** What a row adds to the pass rate, or to B's win rate. */
export function pointsOf(verdict: VerdictClass): number {
  return verdict === "pass" || verdict === "fail"
    ? Number(verdict === "pass")
    : POINTS_OF_B[verdict];
}

/** Undefined where the value does not suit the mode or the scale. */
export function readValue(
  value: LabelValue,
  { mode, passMark }: Pick<JudgingSettings, "mode" | "passMark">,
  scale: Scale,
): Label | undefined {
  const isWinner = value === "a" || value === "b" || value === "tie";
  if (MODES[mode].verdictKind === "winner") return isWinner ? { winner: value } : undefined;
  if (typeof value !== "number") return isWinner ? undefined : { pass: value === "pass" };
  if (scale.binary || !isOnScale(value, scale)) return undefined;
  const score = normalise(value, scale);
  return { pass: reaches(score, passMark), score };
}

/** `lines` are the file's for this row, and `output` is the hash of the output that was judged. */
export function labelledRow<Summary extends Labellable>(
  summary: Summary,
  { settings, subject }: Pick<RunHeader, "settings" | "subject">,
  lines: LabelLine[],
  output: string | undefined,
): LabelledRow<Summary> {
  const place = { id: summary.id, line: summary.line };
  const show = (given: LabelLine | undefined): RowLabel | undefined => {
    const { label: value = null, chosen: source = "hand", note } = given ?? {};
    if (value === null || value === "skip") return undefined;
    return { ...place, value, source, note, stale: given?.output !== output };
  };

  // A dataset's label is about the dataset's output, and not one that a target has since made.
  const own = subject ? undefined : summary.datasetLabel;
  const inDataset = own !== undefined;
  const line = lines.find((given) => given.output === output && given.label !== null);
  const shown = show(line);
  const label = shown && readValue(shown.value, settings, line?.scale ?? settings.scale);
  if (label) return { summary, label, shown, line, inDataset };

  const skip = line?.label === "skip" ? line : undefined;
  if (own) {
    const value = valueOf(own, settings.scale);
    const fromDataset: RowLabel = { ...place, value, source: "dataset", stale: false };
    return { summary, label: own, shown: fromDataset, line: skip, inDataset };
  }
  const earlier = lines.filter((given) => given.output !== output && show(given));
  return { summary, shown: show(earlier.sort(byTime).at(-1)), line: skip, inDataset };
}

function valueOf(label: Label, scale: Scale): LabelValue {
  if (!("score" in label) || label.score === undefined) return classOf(label);
  return Number(denormalise(label.score, scale).toFixed(6));
}
