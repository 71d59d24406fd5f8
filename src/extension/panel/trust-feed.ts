import type { ListQuery, PanelRequest, PanelResult } from "../../protocol/messages";
import { shownDiagnostics } from "../diagnostics/shown-diagnostics";
import { idsIn } from "../labels/confusion";
import { OtherJudges } from "./other-judges";
import type { PanelActions, ShownRun } from "./panel-actions";
import { rowToLabel } from "./row-to-label";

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
