import {
  type Base,
  chooseBase,
  compareRuns,
  earlierRow,
  lastJudgedOtherwise,
  openRun,
  type RunView,
} from "../../app";
import type { Comparison } from "../../core/compare/comparison";
import { differenceOf } from "../../core/compare/decide";
import { describeUnpaired } from "../../core/compare/wording";
import { UserError } from "../../core/errors";
import { isSameLine } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import type { RowSummary, RunOverview } from "../../core/runs/view";
import { comparisonModel } from "../../core/view-models/comparison";
import type { ShownComparison, UnpairedGroup } from "../../protocol/comparison";
import { presentOf, type RunInStore, StoreMemo } from "./store-memo";

const MOST_MOVED = 50;
const MOST_TAGS = 100;
const MOST_UNPAIRED = 20;

/** The run that the shown one is compared with: the one that the user picked, or else its own base. */
export class Bases {
  private readonly usual: StoreMemo<Base | undefined>;
  /** Where only the criteria or the judge have changed there is no base, and Compare says what did. */
  private readonly judgedOtherwise: StoreMemo<RunView | undefined>;
  private picked: { runId: string; view: StoreMemo<RunView | undefined> } | undefined;
  /** A view makes a new overview whenever it changes. */
  private compared: { of: RunOverview[]; shown: ShownComparison } | undefined;

  /** `otherVariant` stands in where the run has no earlier version. */
  constructor(
    private readonly run: RunInStore,
    private readonly otherVariant?: () => Promise<RunView | undefined>,
  ) {
    this.usual = new StoreMemo(run, (store) => chooseBase(store, run.view.header));
    this.judgedOtherwise = new StoreMemo(run, (store) =>
      lastJudgedOtherwise(store, run.view.header),
    );
  }

  async get(baseId: string): Promise<RunView> {
    const usual = (await this.usual.get())?.view;
    if (usual?.header.runId === baseId) return usual;
    if (this.picked?.runId !== baseId) {
      const view = new StoreMemo(this.run, (store) => openRun(store, baseId));
      this.picked = { runId: baseId, view };
    }
    const picked = await this.picked.view.get();
    if (!picked) throw new UserError("That run is no longer stored. Pick another.");
    // Another variant has lost the same rows. Against an earlier version, they count as missing.
    const isVariant = !isSameLine(picked.header, this.run.view.header);
    return (isVariant ? this.run.present(baseId) : undefined) ?? picked;
  }

  async comparison(baseId: string | undefined): Promise<ShownComparison | null> {
    const base =
      (await this.find(baseId)) ??
      (await this.judgedOtherwise.get()) ??
      (await this.otherVariant?.());
    if (!base) return null;
    const view = presentOf(this.run);
    const of = [base.overview(), view.overview()];
    if (!this.compared?.of.every((overview, side) => overview === of[side])) {
      this.compared = {
        of,
        shown: shownComparison(compareRuns(base, view), base.header, view.header),
      };
    }
    return this.compared.shown;
  }

  /** The base for the rows' changes. Another judge's scores are none, unless the user picked them. */
  async forRows(baseId: string | undefined): Promise<RunView | undefined> {
    const base = await this.find(baseId);
    const alike = base?.header.fingerprint === this.run.view.header.fingerprint;
    return alike || baseId !== undefined ? base : undefined;
  }

  private async find(baseId: string | undefined): Promise<RunView | undefined> {
    return baseId === undefined ? (await this.usual.get())?.view : this.get(baseId);
  }
}

/** How far a row's score moved; undefined if it did not, or either run has no score for it. */
export function changeOf(
  { id, score }: RowSummary,
  base: RunView | undefined,
  next: RunView,
): number | undefined {
  const before = (base && earlierRow(base, next, id))?.score ?? null;
  if (before === null || score === null) return undefined;
  return differenceOf({ before, after: score }) || undefined;
}

function shownComparison(
  comparison: Comparison,
  base: RunHeader,
  next: RunHeader,
): ShownComparison {
  const { moved, tags, unpaired } = comparison;
  return {
    model: comparisonModel({ ...comparison, tags: tags.slice(0, MOST_TAGS) }, next.settings),
    base,
    moved: moved.slice(0, MOST_MOVED),
    movedRows: moved.length,
    tags: tags.length,
    unpaired: byReason(unpaired),
  };
}

function byReason(unpaired: Comparison["unpaired"]): UnpairedGroup[] {
  const groups = new Map<string, UnpairedGroup>();
  for (const row of unpaired) {
    const why = describeUnpaired(row);
    const group = groups.get(why) ?? { why, count: 0, rows: [] };
    groups.set(why, group);
    if (++group.count <= MOST_UNPAIRED) group.rows.push(row);
  }
  return [...groups.values()];
}
