import { agreementBetween, judgeChange, openRun } from "../../app";
import { UserError } from "../../core/errors";
import type { JudgeAgreement } from "../../core/trust/calibration/report";
import { describeJudgeAgreement } from "../../core/trust/calibration/wording";
import type { ShownJudges } from "../../protocol/trust";
import { countsOf, withoutIds } from "../labels/confusion";
import type { PanelActions, ShownRun } from "./panel-actions";
import { StoreMemo } from "./store-memo";

/** How far the shown run agrees with another judge's. */
export class OtherJudges {
  private readonly previous: StoreMemo<JudgeAgreement | undefined>;
  private picked: { runId: string; agreement: StoreMemo<JudgeAgreement> } | undefined;

  constructor(
    private readonly shown: ShownRun,
    private readonly actions: PanelActions,
  ) {
    this.previous = new StoreMemo(shown, actions, (store) => judgeChange(store, shown.view));
  }

  /** With that run, or else with the dataset's previous one if it had another judge. */
  async agreement(runId: string | undefined): Promise<JudgeAgreement | undefined> {
    const { view } = this.shown;
    if (view.isRunning) return undefined;
    if (runId === undefined) return this.previous.get();
    if (this.picked?.runId !== runId) {
      const agreement = new StoreMemo(this.shown, this.actions, async (store) => {
        const other = await openRun(store, runId);
        if (!other) throw new UserError("That run is no longer stored. Pick another.");
        return agreementBetween(other, view);
      });
      this.picked = { runId, agreement };
    }
    return this.picked.agreement.get();
  }

  async forPage(runId: string | undefined): Promise<ShownJudges | null> {
    const agreement = await this.agreement(runId);
    if (!agreement) return null;
    return {
      agreement: { ...withoutIds(agreement), disagreements: [] },
      counts: countsOf(agreement.confusion),
      headline: describeJudgeAgreement(agreement),
    };
  }
}
