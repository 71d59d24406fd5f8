import { comparesAnswers } from "../../judging/mode";
import { isSplit } from "../../jury/wording";
import { MODES } from "../../modes/modes";
import { meanOrNull } from "../../stats/describe";
import type { JudgingSettings } from "../../suite/settings";
import type { QueuedRow } from "./report";
import type { LabelledRow, ScoredRow } from "./row-labels";

/** The unlabelled rows: first those where a jury split or the judge contradicted itself, then the closest calls. */
export function unsureQueue(rows: LabelledRow[], settings: JudgingSettings): QueuedRow[] {
  // No judge had a say in a row that only failed a check.
  const judged = rows.filter(({ summary }) => summary.judges.length > 0);
  const margin = marginOf(
    judged.map(({ summary }) => summary),
    settings,
  );
  return judged
    .filter(({ label, line, summary }) => !label && !line && !summary.taught)
    .map(({ summary }) => ({ summary, ...doubtOf(summary, margin(summary)) }))
    .sort((first, second) => second.doubt - first.doubt || first.summary.line - second.summary.line)
    .map(({ summary: { id, line, preview }, reason }) => ({ id, line, preview, reason }));
}

/** A margin is at most 1, so each kind of contradiction outranks the next. */
function doubtOf(row: ScoredRow, margin: number): { doubt: number; reason: string } {
  const { flipped, orderAgreement = 1 } = row;
  const spread = row.spread ?? 0;
  if (isSplit(row)) return { doubt: 8 - margin, reason: "The jury is split" };
  if (flipped) return { doubt: 6 - margin, reason: "The verdict flipped on a re-judge" };
  if (orderAgreement < 1) {
    return { doubt: 4 - orderAgreement, reason: "The verdict changed with the answers' order" };
  }
  const reason = spread > margin ? "The samples disagree" : "The closest call left";
  return { doubt: spread - margin, reason };
}

/** How far a row is from the other verdict. */
function marginOf(rows: ScoredRow[], settings: JudgingSettings): (row: ScoredRow) => number {
  if (comparesAnswers(MODES[settings.mode])) {
    return ({ criteria, score }) => Math.abs((meanOrNull(Object.values(criteria)) ?? score) - 0.5);
  }
  // Where only the top score passes, as in a rubric, a full score is no close call.
  const topOnly = settings.passMark === 1 && rows.some(({ pass }) => !pass);
  return ({ score, pass }) => (topOnly && pass ? 1 : Math.abs(score - settings.passMark));
}
