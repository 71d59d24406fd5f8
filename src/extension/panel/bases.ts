import { type Base, chooseBase, compareRuns, openRun, type RunView } from "../../app";
import { differenceOf } from "../../core/compare/decide";
import { UserError } from "../../core/errors";
import type { RowSummary, RunOverview } from "../../core/runs/view";
import type { ShownComparison } from "../../protocol/comparison";
import type { PanelActions, ShownRun } from "./panel-actions";
import { shownComparison } from "./shown-comparison";
import { StoreMemo } from "./store-memo";

/** The run that the shown one is compared with: the one that the user picked, or else its own base. */
export class Bases {
  private readonly usual: StoreMemo<Base | undefined>;
  private picked: { runId: string; view: StoreMemo<RunView | undefined> } | undefined;
  /** A view makes a new overview whenever it changes. */
  private compared: { of: RunOverview[]; shown: ShownComparison } | undefined;

  constructor(
    private readonly shown: ShownRun,
    private readonly actions: PanelActions,
  ) {
    this.usual = new StoreMemo(shown, actions, (store) => chooseBase(store, shown.view.header));
  }

  async get(baseId: string): Promise<RunView> {
    const usual = (await this.usual.get())?.view;
    if (usual?.header.runId === baseId) return usual;
    if (this.picked?.runId !== baseId) {
      const view = new StoreMemo(this.shown, this.actions, (store) => openRun(store, baseId));
      this.picked = { runId: baseId, view };
    }
    const picked = await this.picked.view.get();
    if (!picked) throw new UserError("That run is no longer stored. Pick another.");
    return picked;
  }

  async comparison(baseId: string | undefined): Promise<ShownComparison | null> {
    const base = await this.find(baseId);
    if (!base) return null;
    const { view } = this.shown;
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
    const alike = base?.header.fingerprint === this.shown.view.header.fingerprint;
    return alike || baseId !== undefined ? base : undefined;
  }

  private async find(baseId: string | undefined): Promise<RunView | undefined> {
    return baseId === undefined ? (await this.usual.get())?.view : this.get(baseId);
  }
}

/** How far a row's score moved; undefined if it did not, or either run has no score for it. */
export function changeOf({ id, score }: RowSummary, base: RunView | undefined): number | undefined {
  const before = base?.row(id)?.score ?? null;
  if (before === null || score === null) return undefined;
  return differenceOf({ before, after: score }) || undefined;
}
