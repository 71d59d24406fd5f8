import type { RunView } from "../../app";
import { inFileOrder } from "../../core/compare/match-runs";
import type { Mapping } from "../../core/datasets/mapping";
import { matchRows, readsAlike } from "../../core/datasets/match-rows";
import type { RowPlace } from "../../core/datasets/row";
import type { RowSummary } from "../../core/runs/view";
import type { FollowedRow } from "./follow-rows";

/** Which of a run's verdicts belongs to which of the dataset's rows, as they are now. */
export class Placement {
  private readonly verdicts = new Map<string, RowSummary>();
  private readonly rowsOfVerdicts = new Map<string, FollowedRow>();
  /** The verdicts whose rows were deleted, or were given another input. */
  readonly gone = new Map<string, RowSummary>();
  /** The rows that the run does not know. */
  readonly added: FollowedRow[] = [];
  /** No row can be told to be the run's, as other columns are now taken for their ids or inputs. */
  readonly isUnmatched: boolean = false;

  constructor(
    private readonly view: RunView,
    rows: FollowedRow[],
    mapping: Mapping | undefined,
  ) {
    const judged = inFileOrder({ rows: view.rows() });
    const matches = matchRows(judged, rows);
    for (const [row, summary] of matches) this.pair(row, summary);
    // The command's flags can have a run read other fields, and then its rows only seem to be gone.
    const { fields } = view.header.mapping;
    const isReadOtherwise =
      fields.id !== mapping?.fields.id || fields.input !== mapping?.fields.input;
    if (matches.size === 0 && isReadOtherwise) {
      // Without any column, the rows really are gone.
      const columns = [...Object.keys(mapping?.fields ?? {}), ...(mapping?.unused ?? [])];
      this.isUnmatched = judged.length > 0 && columns.length > 0;
      return;
    }

    for (const summary of judged) {
      if (!this.rowsOfVerdicts.has(summary.id)) this.gone.set(summary.id, summary);
    }
    this.added = rows.filter((row) => !matches.has(row));
    // A row whose input was rewritten shows its former verdict as stale, though that no longer counts.
    for (const row of this.added) {
      const former = row.pastIds.find((id) => this.gone.has(id) && !this.rowsOfVerdicts.has(id));
      const summary = this.gone.get(former ?? "");
      if (summary) this.pair(row, summary);
    }
  }

  verdictOf({ id }: RowPlace): RowSummary | undefined {
    return this.verdicts.get(id);
  }

  rowOf(verdictId: string): FollowedRow | undefined {
    return this.rowsOfVerdicts.get(verdictId);
  }

  /** The run without the rows that are gone, and with the others on their present lines. */
  present(): RunView {
    const { view, gone } = this;
    if (this.verdicts.size === 0 && gone.size === 0) return view;
    const kept = view.rows().filter(({ id }) => !gone.has(id));
    const isInPlace = (summary: RowSummary): boolean => {
      const row = this.rowOf(summary.id);
      return (
        readsAlike(row, summary) && row?.line === summary.line && row.endLine === summary.endLine
      );
    };
    // A run of some rows does not say which others the dataset had.
    const isWhole = !view.header.selection && view.overview().state === "complete";
    const added = isWhole ? this.added.length : 0;
    if (gone.size === 0 && added === 0 && kept.every(isInPlace)) return view;

    return view.against((id) => (gone.has(id) ? undefined : this.rowOf(id)), {
      edited: kept.filter((summary) => !readsAlike(this.rowOf(summary.id), summary)).length,
      added,
      removed: gone.size,
      repaired: added > 0 && [...gone.values()].some(({ status }) => status === "error"),
    });
  }

  private pair(row: FollowedRow, summary: RowSummary): void {
    this.verdicts.set(row.id, summary);
    this.rowsOfVerdicts.set(summary.id, row);
  }
}
