// How a run stands against its base, in the words that the status bar, lens and panel share.

import { MODES } from "../modes/modes";
import type { ChangeVerdict, Comparison } from "./comparison";
import {
  describeChange,
  describeDoubt,
  describeMostRows,
  describeStop,
  VERDICT_TITLES,
} from "./wording";

/** Why a run is the base. */
export type BaseKind = "pinned" | "last" | "git-head";

export interface Standing {
  verdict: ChangeVerdict;
  baseRunId: string;
  /** "Worse, sure after 60 of 1,000 rows" */
  short: string;
  /** "Worse −1.2 (−1.8 to −0.6)" */
  change: string;
  /** "against the pinned run" */
  against: string;
  /** "sure after 60 of 1,000 rows" */
  stop?: string;
  /** Why there is no verdict, and what to do. */
  doubt?: string;
}

const BASE_NAMES: Record<BaseKind, string> = {
  pinned: "the pinned run",
  last: "the last complete run",
  "git-head": "git's HEAD",
};

export function standingOf(comparison: Comparison, kind: BaseKind): Standing {
  const { verdict, baseRunId } = comparison;
  const title = VERDICT_TITLES[verdict];
  const stop = describeStop(comparison)?.slice(`${title}, `.length);
  return {
    verdict,
    baseRunId,
    short: stop === undefined ? title + describeMostRows(comparison) : `${title}, ${stop}`,
    change: describeChange(comparison, MODES[comparison.settings.mode]),
    against: `against ${BASE_NAMES[kind]}`,
    stop,
    doubt: describeDoubt(comparison),
  };
}
