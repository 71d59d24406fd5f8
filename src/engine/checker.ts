import type { Check, CheckResult } from "../core/checks/check";
import type { RowError } from "../core/runs/verdict";

/** A check that could not be carried out says nothing of the answer, so it is an error. */
export type Checked = { results: CheckResult[] } | { error: RowError };

/** Carries out the checks of one run. */
export class Checker {
  run(checks: Check[], answer: string): Promise<Checked> {
    return Promise.reject(new Error(`${checks.length} checks of ${answer} cannot be run.`));
  }

  close(): void {
    return;
  }
}
