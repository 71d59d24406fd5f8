// The types and wording of results, as far as the panel's page needs them.

export type { CheckResult } from "../core/checks/check";
export type { RowContent, Step } from "../core/datasets/row";
export type * from "../core/findings/agent";
export type * from "../core/findings/rag";
export type * from "../core/findings/ranking";
export type * from "../core/findings/reference";
export type * from "../core/findings/rubric";
export type { LeaderboardEntry } from "../core/stats/leaderboard";
export type { Answer, Attempt, Exchange, RowRecord } from "../core/runs/run";
export type { Assessment, Judgment, Verdict, Winner } from "../core/runs/verdict";
export type { Interval, RowBrief, RowQuery, RunOverview, TagSummary } from "../core/runs/view";
export type { Criterion, JudgingSettings, ModeName } from "../core/suite/settings";

export * from "../core/bias/report";
export { type BiasLine, biasLines } from "../core/bias/wording";
export { referencesOf } from "../core/datasets/row";
export { wordsOf } from "../core/text";
export { messageOf } from "../core/errors";
export { formatMetric, type Metrics, titledMetrics } from "../core/metrics/metrics";
export { describeJudge, OFFLINE } from "../core/models/model";
export {
  contenderOf,
  formatRating,
  formatTally,
  leaderboardNotes,
  ordinal,
  shortName,
} from "../core/runs/ranking-wording";
export {
  describeCalls,
  describeCoverage,
  describeFallbacks,
  describeMapping,
  describeSpending,
  formatCost,
  formatCount,
  formatDuration,
  formatInterval,
  formatPercent,
  formatScore,
  OFFLINE_NOTICE,
  plural,
  WINNER_TITLES,
} from "../core/runs/wording";
