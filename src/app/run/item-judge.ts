// The lean way to judge one item: no dataset is read, and nothing is cached or kept.

import { withCustomVersions } from "../../core/custom/versions";
import { mapFields } from "../../core/datasets/fields";
import { RowIdentities } from "../../core/datasets/identity";
import type { LabelReader } from "../../core/datasets/labels";
import type { Row, RowContent } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { JsonObject } from "../../core/json";
import { fits, misfit } from "../../core/judging/fit";
import type { Judging } from "../../core/judging/mode";
import { type ListedMode, MODES, type SuiteHints } from "../../core/modes/modes";
import type { RowRecord } from "../../core/runs/run";
import { hintsIn, suiteHints } from "../../core/suite/hints";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import type { CallSettings, JudgingSettings } from "../../core/suite/settings";
import { Caller } from "../../engine/calls/caller";
import { FallbackChain } from "../../engine/calls/fallback-chain";
import { Checker } from "../../engine/rows/checker";
import { judgeRow } from "../../engine/rows/judge-row";
import { Embedder } from "../embed";
import type { Connection } from "../models/connect";
import { connectRun, type RunModels } from "../models/connect-run";
import { judgelessNotices } from "../plan/plan-errors";
import { BatchedSimilarity } from "../similarity";
import { openRunContext, requirePrices } from "./session";

/** A label is compared with the judge over a run, and says nothing of one item. */
const NO_LABELS: LabelReader = { read: () => undefined };

/** All that stays the same from one item of a mode to the next. */
interface Prepared extends RunModels {
  settings: JudgingSettings;
  calls: CallSettings;
  hints: SuiteHints;
  judging: Judging;
}

export interface JudgedItem {
  record: RowRecord;
  settings: JudgingSettings;
}

/** Judges any number of items by the same settings, side by side if need be. */
export class ItemJudge {
  private readonly hints: SuiteHints;
  private readonly prepared = new Map<ListedMode, Prepared>();

  constructor(
    private readonly layers: SuiteLayers,
    private readonly connection: Connection,
  ) {
    this.hints = suiteHints(layers);
  }

  /** Throws a `UserError`, before any call, for an item or settings that cannot be used. */
  async judge(item: JsonObject, signal?: AbortSignal): Promise<JudgedItem> {
    const row = this.read(item);
    const mode = modeOf(row.content, this.hints);
    const { settings, calls, hints, judging, models, embeddings } =
      this.prepared.get(mode) ?? (await this.prepare(mode));

    const context = openRunContext(calls, { signal });
    const { cancellation } = context;
    const chain = new FallbackChain(models, context);
    const { concurrency } = calls;
    const caller = new Caller({ chain, cancellation, concurrency, cache: undefined, fresh: false });
    const similarity = embeddings && new BatchedSimilarity(new Embedder(embeddings, context));
    const checker = new Checker();
    if (signal) cancellation.cancelled.listen(() => checker.close());
    try {
      const parts = { settings, hints, mode, judging, checker, similarity, caller, cancellation };
      const record = await judgeRow(row, 0, { ...parts, labels: NO_LABELS });
      // With no run around it, what stopped the run is the item's own error.
      if (cancellation.fault && record.outcome.status === "skipped") {
        record.outcome = { status: "error", error: cancellation.fault };
      }
      return { record, settings };
    } finally {
      for (const part of [chain, similarity, checker, context]) part?.close();
    }
  }

  private read(fields: JsonObject): Row {
    const mapped = mapFields(fields, this.layers.overrides?.fields);
    if ("problem" in mapped) throw new UserError(mapped.problem);
    const { content, mapping } = mapped;
    const id = new RowIdentities().of(mapped);
    return { kind: "row", id, hash: "", line: 1, endLine: 1, content, fields, mapping };
  }

  private async prepare(mode: ListedMode): Promise<Prepared> {
    const { settings: resolved, calls } = resolveSettings(this.layers, mode);
    const settings = withCustomVersions(resolved);
    // This throws where the mode cannot do without a judge.
    judgelessNotices(settings, "The item");
    const connected = await connectRun({ settings, calls, subject: undefined }, this.connection);
    requirePrices(calls, connected.models);
    const judging = mode.prepare(settings);
    const prepared = { ...connected, settings, calls, judging, hints: hintsIn(settings) };
    this.prepared.set(mode, prepared);
    return prepared;
  }
}

/** The mode that a dataset of this one row would have. */
function modeOf(row: RowContent, hints: SuiteHints): ListedMode {
  const suited = hints.mode
    ? [MODES[hints.mode]]
    : Object.values(MODES).filter((mode) => mode.rows.suits(row, hints));
  const mode = suited.find((one) => fits(row, one, hints)) ?? suited[0] ?? MODES.pointwise;
  const unfit = misfit(row, mode, hints);
  if (unfit) throw new UserError(unfit);
  return mode;
}
