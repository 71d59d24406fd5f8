// What the panel's page needs to show a comparison of judges.

import type { JudgeLine, JudgesView } from "../core/view-models/judges";

export type { JudgeLine };

export interface ShownJudgeComparison extends JudgesView {
  /** The name of the line whose judge is the dataset's now. */
  inUse?: string;
  /** What has changed since. */
  stale?: string;
}
