import type { RunView } from "../../app";
import type { RowSummary } from "../../core/runs/view";
import { excerpt } from "../../core/text";
import { reasonOf } from "../../core/view-models/row";

const REASON_LENGTH = 300;
/** As many as the page's list holds. */
const MOST_KEPT = 1000;

/** A view holds no text, so a failed row's reason is read from the journal when the row is listed. */
export class RowReasons {
  /** A row gets a new summary with each verdict. */
  private readonly kept = new Map<RowSummary, string>();

  constructor(private readonly view: RunView) {}

  async of(id: string): Promise<string | undefined> {
    const row = this.view.row(id);
    if (row?.pass !== false) return undefined;
    const known = this.kept.get(row);
    if (known !== undefined) return known;
    // A damaged journal leaves the list whole. The row's detail says what is wrong.
    const detail = await this.view.detail(id).catch(() => undefined);
    if (!detail) return undefined;
    const reason = excerpt(reasonOf(detail.records[0]), REASON_LENGTH);
    if (this.kept.size >= MOST_KEPT) this.kept.clear();
    this.kept.set(row, reason);
    return reason;
  }
}
