import { openRun, type RunView } from "../../app";
import { explainRow } from "../../core/view-models/row";
import type { VariantGridRow } from "../../core/view-models/variants";
import { GRID_PAGE_ROWS, type ShownGridRow, type ShownVariants } from "../../protocol/variants";
import type { DatasetState } from "../datasets/dataset-state";
import type { Neighbours } from "./neighbours";
import { type RunInStore, StoreMemo } from "./store-memo";

const LONGEST_TEXT = 2000;

/** Serves the shown run's variants to the page. */
export class VariantsFeed {
  /** For a run that is history, those that started nearest to it. */
  private readonly stored: StoreMemo<RunView[]>;

  constructor(
    private readonly run: RunInStore,
    neighbours: Neighbours,
    private readonly dataset: () => DatasetState,
  ) {
    this.stored = new StoreMemo(run, async (store) => {
      const entries = await neighbours.variants();
      const views = await Promise.all(
        entries.map(async ({ runId }) => dataset().history.byId(runId) ?? openRun(store, runId)),
      );
      return views.filter((view) => view !== undefined);
    });
  }

  async page(wanted: number): Promise<ShownVariants | null> {
    const views = await this.runs();
    if (views.length < 2) return null;
    const { variants, history } = this.dataset();
    const { model, grid } = await variants.compare(views);
    const page = Math.min(wanted, Math.max(0, Math.ceil(grid.length / GRID_PAGE_ROWS) - 1));
    const rows = grid.slice(page * GRID_PAGE_ROWS, (page + 1) * GRID_PAGE_ROWS);
    const stale = views.filter((view) => history.whatChanged(view));
    return {
      model,
      stale: stale.flatMap(({ header }) => header.subject?.variant ?? []),
      page,
      rows: await Promise.all(rows.map((row) => withTexts(row, views))),
    };
  }

  /** Of the other variants, the one with the highest mean. */
  async bestOther(): Promise<RunView | undefined> {
    const meanOf = (view: RunView): number => view.overview().summary.score ?? -1;
    return (await this.runs())
      .filter(({ header }) => header.runId !== this.run.view.header.runId)
      .map((view) => this.dataset().present(view))
      .sort((one, other) => meanOf(other) - meanOf(one))[0];
  }

  private async runs(): Promise<RunView[]> {
    const { view } = this.run;
    if (view.header.subject?.variant === undefined) return [];
    const current = this.dataset().variants.runsBeside(view);
    return current.length > 0 ? current : this.stored.get();
  }
}

async function withTexts(row: VariantGridRow, views: RunView[]): Promise<ShownGridRow> {
  const told = await Promise.all(
    views.map(async (view, column) => {
      const id = row.cells[column]?.id;
      const detail = id === undefined ? undefined : await view.detail(id);
      return detail && explainRow(detail.records[0], view.header.settings);
    }),
  );
  return {
    ...row,
    question: cut(told.find((one) => one?.question)?.question) ?? row.preview,
    cells: row.cells.map((cell, column) => ({
      ...cell,
      answer: cut(told[column]?.answer),
      reason: cut(told[column]?.reason),
    })),
  };
}

function cut(text: string | undefined): string | undefined {
  return text && text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}
