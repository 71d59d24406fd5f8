import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ListedRow } from "../../src/protocol/messages";
import { RowBadge } from "../components/badge";
import { Button } from "../components/button";
import { usePanel } from "../panel-context";
import { badgeOf } from "../results/row-badge";

export function DetailHeader({ row, label }: { row: ListedRow; label?: string }): VNode {
  const { settings, act } = usePanel();
  const [busy, setBusy] = useState(false);
  const badge = badgeOf(row, settings);

  async function rejudge(): Promise<void> {
    setBusy(true);
    await act({ method: "rejudge", rowId: row.id });
    setBusy(false);
  }

  return (
    <div class="detail-header">
      <h2>
        <RowBadge {...badge} meaning={undefined} /> {badge.meaning}
      </h2>
      <Button
        title={`Go to row ${row.id}`}
        onClick={() => act({ method: "reveal", rowId: row.id })}
      >
        Line {row.line}
      </Button>
      <span class="muted ellipsis">{label !== undefined && `label: ${label}`}</span>
      <Button
        look="secondary"
        icon="refresh"
        title="Ask the judge for a fresh verdict on this row"
        busy={busy}
        onClick={rejudge}
      >
        Re-judge
      </Button>
    </div>
  );
}
