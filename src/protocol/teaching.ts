// What the panel's page needs to teach the judge, and to show what an edit of the judge did.

import type { AlignmentView } from "../core/view-models/alignment";
import type { JudgeEditView } from "../core/view-models/judge-edit";

interface MayBeStale {
  /** Says what has changed since, if anything has. */
  stale?: string;
}

export interface ShownTeaching extends AlignmentView, MayBeStale {
  /** The name of the file that accepting writes. Absent where there is no proposal. */
  file?: string;
}

export interface ShownJudgeEdit extends JudgeEditView, MayBeStale {
  /** The name of the file that was saved. */
  file: string;
}

/** Why the queue was opened for the user. */
export interface LabelGoal {
  why: string;
  needed: number;
}
