import { agreementBetween, type Calibration, judgeChange, openRun, type RunView } from "../../app";
import { UserError } from "../../core/errors";
import type { JudgeAgreement } from "../../core/trust/calibration/report";
import { describeJudgeAgreement } from "../../core/trust/calibration/wording";
import type { ListQuery, PanelRequest, PanelResult } from "../../protocol/messages";
import type { QueueName, RowToLabel, ShownJudges } from "../../protocol/trust";
import type { Dataset } from "../datasets/dataset";
import { offerDiagnostic } from "../diagnostics/offer";
import { shownDiagnostics } from "../diagnostics/shown-diagnostics";
import { shownComparison } from "../judges/compare-judges";
import type { Keys } from "../judging/keys";
import { countsOf, idsIn, withoutIds } from "../labels/confusion";
import { attempt } from "../messages";
import { presentOf, type RunInStore, StoreMemo } from "./store-memo";

type TrustMethod =
  "judges" | "judgeComparison" | "diagnostics" | "label" | `${string}Label` | `${string}Diagnostic`;
type TrustRequest = Extract<PanelRequest, { method: TrustMethod }>;

/** Answers what the page asks about labels and about the judge. */
export class TrustFeed {
  private readonly otherJudges: OtherJudges;

  constructor(
    private readonly run: RunInStore,
    private readonly keys: Keys,
  ) {
    this.otherJudges = new OtherJudges({
      ...run,
      get view() {
        return presentOf(run);
      },
    });
  }

  async answer(request: TrustRequest, dataset: Dataset): Promise<PanelResult> {
    const { view, store } = this.run;
    const { labels, diagnostics } = dataset;
    switch (request.method) {
      case "judges":
        return this.otherJudges.forPage(request.runId);
      case "judgeComparison":
        return shownComparison(dataset, view);
      case "diagnostics":
        return shownDiagnostics(await store(), view.header, diagnostics);
      case "planDiagnostic":
        void attempt(() => offerDiagnostic(dataset, view, request, this.keys));
        return null;
      case "label": {
        const { rowId, value, note, queue } = request;
        await labels.label(view, rowId, value, { note, chosen: queue });
        return null;
      }
      case "noteLabel":
        await labels.note(view, request.rowId, request.note);
        return null;
      case "skipLabel":
        await labels.skip(view, request.rowId, request.queue);
        return null;
      case "removeLabel":
        await labels.remove(view, request.rowId);
        return null;
      case "undoLabel":
        return labels.undo(view);
      case "nextToLabel":
        return rowToLabel(await labels.calibration(view), view, request.queue);
    }
  }

  async idsIn(
    { runId, at }: NonNullable<ListQuery["cell"]>,
    { labels }: Dataset,
  ): Promise<Set<string>> {
    const agreement =
      runId === undefined
        ? (await labels.current(this.run.view)).report?.agreement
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
  return { id, content, candidate: place?.candidate, left, needed: await labels.labelsNeeded() };
}

/** How far the shown run agrees with another judge's. */
class OtherJudges {
  private readonly previous: StoreMemo<JudgeAgreement | undefined>;
  private picked: { runId: string; agreement: StoreMemo<JudgeAgreement> } | undefined;

  constructor(private readonly run: RunInStore) {
    this.previous = new StoreMemo(run, (store) => judgeChange(store, run.view));
  }

  /** With that run, or else with the dataset's previous one if it had another judge. */
  async agreement(runId: string | undefined): Promise<JudgeAgreement | undefined> {
    const { view } = this.run;
    if (view.isRunning) return undefined;
    if (runId === undefined) return this.previous.get();
    if (this.picked?.runId !== runId) {
      const agreement = new StoreMemo(this.run, async (store) => {
        const other = await openRun(store, runId);
        if (!other) throw new UserError("That run is no longer stored. Pick another.");
        return agreementBetween(other, this.run.view);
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
