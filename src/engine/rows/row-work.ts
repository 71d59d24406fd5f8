// The work on a row that can take long. It is also bundled by itself, for the worker's thread.
import type { CheckResult } from "../../core/checks/check";
import { jsonFault, jsonObjectsIn, observe } from "../../core/checks/plain-tests";
import { pick } from "../../core/checks/value-tests";
import type { RowContent } from "../../core/datasets/row";
import type { Judging, Sample } from "../../core/judging/mode";
import { measureOverlap } from "../../core/metrics/overlap";
import { MODES } from "../../core/modes/modes";
import type { JudgingSettings } from "../../core/suite/settings";

function judgingOf(settings: JudgingSettings): Judging {
  return MODES[settings.mode].prepare(settings);
}

/** Each takes plain data and gives plain data. */
export const ROW_WORK = {
  observe,
  pick,
  jsonFault,
  jsonObjectsIn,
  measureOverlap,
  checks: (settings: JudgingSettings, row: RowContent) => judgingOf(settings).checks?.(row),
  freeFindings: (settings: JudgingSettings, row: RowContent) =>
    judgingOf(settings).freeFindings?.(row),
  verdict: (
    settings: JudgingSettings,
    row: RowContent,
    samples: Sample<unknown>[],
    checks: CheckResult[],
  ) => judgingOf(settings).verdict(row, samples, checks),
};

export type RowWork = typeof ROW_WORK;
