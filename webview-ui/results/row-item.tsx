import type { VNode } from "preact";
import { unitOf } from "../../src/protocol/comparison";
import type { ListedRow } from "../../src/protocol/messages";
import { Delta } from "../compare/delta";
import { RowBadge } from "../components/badge";
import { Icon } from "../components/icon";
import { LabelMark } from "../labels/row-label";
import { usePanel } from "../panel-context";
import { badgeOf } from "./row-badge";
import { ROW_HEIGHT } from "./use-virtualizer";

export function optionId(position: number): string {
  return `row-${position}`;
}

function Mark({ icon, children }: { icon: string; children: string }): VNode {
  return (
    <span class="mark">
      <Icon name={icon} tone="warning" />
      {children}
    </span>
  );
}

export function RowItem(props: { row: ListedRow; position: number; total: number }): VNode {
  const { row, position, total } = props;
  const { settings, mode, state, changeState, act } = usePanel();

  function choose(): void {
    changeState({ rowId: row.id });
    void act({ method: "reveal", rowId: row.id });
  }

  return (
    <div
      id={optionId(position)}
      class={row.stale ? "row stale" : "row"}
      role="option"
      aria-selected={row.id === state.rowId}
      aria-posinset={position + 1}
      aria-setsize={total}
      style={{ top: `${position * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` }}
      onClick={choose}
    >
      <RowBadge {...badgeOf(row, settings)} />
      <span class="row-preview ellipsis" title={row.preview} dir="auto">
        {row.preview || row.message || row.id}
      </span>
      {row.change !== undefined && <Delta delta={row.change} unit={unitOf(mode, settings.scale)} />}
      <span class="row-facts ellipsis">
        <span class="row-line">line {row.line}</span>
        {row.stale && <Mark icon="edit">stale</Mark>}
        {row.flipped && <Mark icon="arrow-swap">flipped</Mark>}
        {row.warnings.map((code) => (
          <Mark key={code} icon="warning">
            {code}
          </Mark>
        ))}
        {row.label && <LabelMark label={row.label} />}
        {row.preview && row.message && <span title={row.message}>{row.message}</span>}
      </span>
    </div>
  );
}
