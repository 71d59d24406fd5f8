// The types and wording of results, as far as the panel's page needs them.

export type { CheckResult } from "../core/checks/check";
export type { RowContent, Step } from "../core/datasets/row";
export type { VerdictKind } from "../core/judging/mode";
export type * from "../core/modes/agent/findings";
export type * from "../core/modes/conversation/findings";
export type * from "../core/modes/rag/findings";
export type * from "../core/modes/ranking/findings";
export type * from "../core/modes/rubric/findings";
export type { FindingsOf, ModeName, VerdictKindOf } from "../core/modes/modes";
export type { LeaderboardEntry } from "../core/stats/leaderboard";
export type { Answer, Attempt, Exchange, RowRecord } from "../core/runs/run";
export type { Assessment, Game, Judgment, Verdict, Vote, Winner } from "../core/runs/verdict";
export type { Interval } from "../core/stats/interval";
export type { RowSummary, RowQuery } from "../core/runs/view";
export type { CriterionModel, Figure, RunModel, TagModel } from "../core/view-models/run";
export type { ClassFilter } from "../core/classify/classes";
export type { ClassificationModel } from "../core/view-models/classification";
export { type Criterion, isRequired } from "../core/judging/settings";
export type { JudgingSettings } from "../core/suite/settings";

export * from "../core/trust/bias/report";
export { type BiasLine, biasLines } from "../core/trust/bias/wording";
export { describeClasses, describeClassFilter, NO_KNOWN_CLASS } from "../core/classify/wording";
export { describeMapping } from "../core/runs/run-wording";
export { referencesOf } from "../core/datasets/row";
export { offersChats } from "../core/modes/conversation/offer";
export { type ChatTurn, turnsOf } from "../core/modes/conversation/turns";
export { makesOutput } from "../core/runs/run";
export { toolParts } from "../core/view-models/requests";
export { describeTargetFigures, targetModel } from "../core/view-models/target";
export { isBinaryDataset } from "../core/datasets/formats/format-names";
export { wordsOf } from "../core/text";
export { messageOf } from "../core/errors";
export { formatMetric, type Metrics, titledMetrics } from "../core/metrics/metrics";
export { describeJudge, OFFLINE } from "../core/models/model";
export {
  formatRating,
  formatTally,
  leaderboardNotes,
  ordinal,
  shortName,
} from "../core/modes/ranking/wording";
export {
  describeFallbacks,
  describeCost,
  formatCost,
  formatCount,
  formatDuration,
  formatIn,
  formatInterval,
  formatPercent,
  formatRowScore,
  formatScore,
  OFFLINE_NOTICE,
  passCounts,
  plural,
  WINNER_TITLES,
} from "../core/runs/wording";
export { describeDrift, describeOutdated } from "../core/runs/drift";

export { describeFlakiness } from "../core/runs/repeats";
export {
  describeSplits,
  describeTally,
  describeVote,
  describeWeights,
  isSplit,
  juryNotices,
  juryWarnings,
} from "../core/jury/wording";
