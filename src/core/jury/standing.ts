// How a jury did in a run, from the verdicts that its members gave. Nothing here calls a model.

import type { RunHeader } from "../runs/run";
import type { RowSummary } from "../runs/view";
import { agreementChange } from "../trust/calibration/agreement-change";
import { classOf, verdictOf } from "../trust/calibration/row-labels";
import type { Choice } from "./vote";
import { weightsFor } from "./weights";
import { isSplit, type JuryAgreement, type JurySummary } from "./wording";

export interface LabelledVotes {
  label: Choice;
  verdict: Choice;
  votes: (Choice | null)[];
}

/** Undefined without labels. */
export function juryAgreement(rows: LabelledVotes[], names: string[]): JuryAgreement | undefined {
  if (rows.length === 0) return undefined;
  const members = names.map((judge, member) => {
    const { after, verdict } = agreementChange(
      rows.map(({ label, verdict, votes }) => ({
        before: verdict === label,
        after: votes[member] === label,
      })),
    );
    return { judge, agreed: after, surelyBetter: verdict === "better" };
  });
  const agreed = rows.filter(({ label, verdict }) => verdict === label).length;
  return { labels: rows.length, agreed, members };
}

/** Of the rows that the jury, not a check, decided, and whose label did not teach it. */
export function labelledVotes(
  rows: { summary: RowSummary; label?: RowSummary["datasetLabel"] }[],
): LabelledVotes[] {
  return rows.flatMap(({ summary, label }) =>
    label && summary.votes && !summary.taught && !summary.failedChecks?.length
      ? { label: classOf(label), verdict: verdictOf(summary), votes: summary.votes }
      : [],
  );
}

export function jurySummary(
  scored: RowSummary[],
  { settings, subject, weighing }: Pick<RunHeader, "settings" | "subject" | "weighing">,
): JurySummary {
  const names = settings.jury?.map(({ model }) => model) ?? [];
  const weights = weightsFor(settings.juryWeights, names.length);
  const voted = scored.filter(({ votes }) => votes);
  // A dataset's label is about the dataset's output, and not one that a target has since made.
  const labelled = subject
    ? []
    : voted.map((summary) => ({ summary, label: summary.datasetLabel }));
  return {
    rows: voted.length,
    splits: voted.filter(isSplit).length,
    lacking: voted.filter(({ votes }) => votes?.includes(null)).length,
    weighedOn: Object.keys(settings.juryWeights ?? {}).length,
    members: names.map((judge, member) => ({ judge, weight: weights[member] ?? 0 })),
    agreement: weighing?.agreement ?? juryAgreement(labelledVotes(labelled), names),
  };
}
