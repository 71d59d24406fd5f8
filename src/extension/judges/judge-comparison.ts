import type { HistoryLine } from "../../core/runs/line";
import type { JudgesReport } from "../../core/trust/judges/report";

/** What a dataset keeps of its last comparison of judges. */
export interface JudgeComparison {
  /** Whose outputs were labelled. */
  line: HistoryLine;
  report: JudgesReport;
}
