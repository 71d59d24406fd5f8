// The lean way to judge one item: no dataset is read, and nothing is cached or kept.

import { withCustomVersions } from "../../core/custom/versions";
import { mapFields } from "../../core/datasets/fields";
import { RowIdentities } from "../../core/datasets/identity";
import { fieldPathsOf } from "../../core/datasets/mapping";
import type { Row, RowContent } from "../../core/datasets/row";
import { withImagesHeld } from "../../core/datasets/row-images";
import { UserError } from "../../core/errors";
import type { JsonObject } from "../../core/json";
import { fits, misfit } from "../../core/judging/fit";
import { DEFAULT_MODE, type ListedMode, MODES, type SuiteHints } from "../../core/modes/modes";
import type { RowRecord } from "../../core/runs/run";
import { requireUsableScale } from "../../core/suite/binary";
import { suiteHints } from "../../core/suite/hints";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import type { JudgingSettings } from "../../core/suite/settings";
import { evaluateRow } from "../../engine/evaluate-rows";
import type { Connection } from "../models/connect";
import { connectModels } from "../models/connect-models";
import { requireMeasurable } from "../plan/check-needs";
import { judgelessNotices } from "../plan/plan-errors";
import { planScripts, scriptFolder } from "../plan/scripts";
import { type ConnectedPlan, openSession } from "./session";

interface JudgedItem {
  record: RowRecord;
  settings: JudgingSettings;
}

/** Judges any number of items by the same settings, side by side if need be. */
export class ItemEvaluator {
  private readonly hints: SuiteHints;
  private readonly prepared = new Map<string, ConnectedPlan>();

  constructor(
    private readonly layers: SuiteLayers,
    private readonly connection: Connection,
  ) {
    this.hints = suiteHints(layers);
  }

  /** Throws a `UserError`, before any call, for an item or settings that cannot be used. */
  async evaluate(item: JsonObject, signal?: AbortSignal): Promise<JudgedItem> {
    const row = this.read(item);
    const mode = modeOf(row.content, this.hints);
    const connected = await this.prepare(mode, row.content.rubric !== undefined);
    const session = openSession(connected, { workspace: undefined, signal });
    const record = await evaluateRow(session, row, 0).finally(() => session.close());
    // With no run around it, what stopped the session is the item's own error.
    const { fault } = session.cancellation;
    if (fault && record.outcome.status === "skipped")
      record.outcome = { status: "error", error: fault };
    return { record, settings: session.settings };
  }

  private read(fields: JsonObject): Row {
    const written = mapFields(fields, fieldPathsOf(this.layers.overrides));
    if ("problem" in written) throw new UserError(written.problem);
    const mapped = withImagesHeld(written);
    if (mapped.fault && !this.hints.unjudged) throw new UserError(mapped.fault);
    if (mapped.doubt) throw new UserError(`This item ${mapped.doubt}`);
    const { content, mapping, turns } = mapped;
    const id = new RowIdentities().of(mapped);
    return { kind: "row", id, hash: "", line: 1, endLine: 1, content, fields, mapping, turns };
  }

  private async prepare(mode: ListedMode, hasRubric: boolean): Promise<ConnectedPlan> {
    const key = `${mode.name} ${hasRubric && mode.rubricCriteria !== undefined}`;
    const known = this.prepared.get(key);
    if (known) return known;
    const { settings: resolved, calls } = resolveSettings(this.layers, mode, hasRubric);
    requireUsableScale(resolved);
    requireMeasurable(resolved.checks, undefined);
    const folder = scriptFolder(this.layers, undefined);
    const { settings, code } = await planScripts(withCustomVersions(resolved), folder);
    // This throws where the mode cannot do without a judge.
    judgelessNotices(settings, "The item");
    const plan = { settings, calls, subject: undefined, code };
    const prepared = { plan, models: await connectModels(plan, this.connection) };
    // A script may have been edited before the next item.
    if (!code) this.prepared.set(key, prepared);
    return prepared;
  }
}

/** The mode that a dataset of this one row would have. */
function modeOf(row: RowContent, hints: SuiteHints): ListedMode {
  const suited = hints.mode
    ? [MODES[hints.mode]]
    : Object.values(MODES).filter((mode) => mode.rows.suits(row, hints));
  const mode = suited.find((one) => fits(row, one, hints)) ?? suited[0] ?? DEFAULT_MODE;
  const unfit = misfit(row, mode, hints);
  if (unfit) throw new UserError(unfit);
  return mode;
}
