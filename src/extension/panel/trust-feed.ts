import { agreementBetween, type Calibration, judgeChange, openRun, type RunView } from "../../app";
import { UserError } from "../../core/errors";
import type { JudgeAgreement } from "../../core/trust/calibration/report";
import { describeJudgeAgreement } from "../../core/trust/calibration/wording";
import type { ListQuery, PanelRequest, PanelResult } from "../../protocol/messages";
import type { QueueName, RowToLabel, ShownJudges } from "../../protocol/trust";
import { shownDiagnostics } from "../diagnostics/shown-diagnostics";
import { countsOf, idsIn, withoutIds } from "../labels/confusion";
import type { PanelActions, ShownRun } from "./panel-actions";
import { StoreMemo } from "./store-memo";

/** How far the shown run agrees with another judge's. */
class OtherJudges {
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

type TrustMethod = "judges" | "diagnostics" | "label" | `${string}Label` | `${string}Diagnostic`;

/** Answers what the page asks about labels and about the judge. */
export class TrustFeed {
  private readonly otherJudges: OtherJudges;

  constructor(
    private readonly shown: ShownRun,
    private readonly actions: PanelActions,
  ) {
    this.otherJudges = new OtherJudges(shown, actions);
  }

  async answer(request: Extract<PanelRequest, { method: TrustMethod }>): Promise<PanelResult> {
    const { shown, actions, otherJudges } = this;
    const labels = actions.labelsOf(shown);
    switch (request.method) {
      case "judges":
        return otherJudges.forPage(request.runId);
      case "diagnostics":
        return shownDiagnostics(
          await actions.storeOf(shown),
          shown.view.header,
          actions.diagnosticsOf(shown),
        );
      case "planDiagnostic":
        actions.planDiagnostic(shown, request);
        return null;
      case "startDiagnostic":
        actions.startDiagnostic(shown);
        return null;
      case "stopDiagnostic":
        actions.diagnosticsOf(shown).stop();
        return null;
      case "label": {
        const { rowId, value, note, queue } = request;
        await labels.label(shown.view, rowId, value, { note, chosen: queue });
        return null;
      }
      case "skipLabel":
        await labels.skip(shown.view, request.rowId, request.queue);
        return null;
      case "removeLabel":
        await labels.remove(shown.view, request.rowId);
        return null;
      case "undoLabel":
        return labels.undo(shown.view);
      case "nextToLabel":
        return rowToLabel(await labels.calibration(shown.view), shown.view, request.queue);
    }
  }

  async idsIn({ runId, at }: NonNullable<ListQuery["cell"]>): Promise<Set<string>> {
    const { shown, actions } = this;
    const agreement =
      runId === undefined
        ? (await actions.labelsOf(shown).current(shown.view)).report?.agreement
        : await this.otherJudges.agreement(runId);
    return agreement ? idsIn(agreement.confusion, at) : new Set();
  }
}

/** Even the unsure queue's reason is left out: in pairwise, it would tell of a tie. */
async function rowToLabel(
  labels: Calibration,
  view: RunView,
  queue: QueueName,
): Promise<RowToLabel | null> {
  const { rows, left } = await labels.queue(queue, 1);
  const detail = rows[0] && (await view.detail(rows[0].id));
  if (!detail) return null;
  const { id, place } = detail.summary;
  const { label, model, model_a, model_b, ...content } = detail.records[0].content;
  return { id, content, candidate: place?.candidate, left };
}
