import type { VNode } from "preact";
import { rowUnitOf } from "../../src/protocol/comparison";
import type { ListedRow } from "../../src/protocol/messages";
import {
  describeClasses,
  isBinaryDataset,
  type JudgingSettings,
  type RowSummary,
  isSplit,
} from "../../src/protocol/results";
import { Delta } from "../compare/delta";
import { type Badge, RowBadge } from "../components/badge";
import { Icon } from "../components/icon";
import { LabelMark } from "../labels/row-label";
import { viewOf } from "../modes/mode-views";
import { usePanel } from "../panel-context";
import { ROW_HEIGHT } from "./use-virtualizer";

const UNSCORED: Record<Exclude<RowSummary["status"], "scored">, Badge> = {
  error: { icon: "error", tone: "bad", text: "Error" },
  "not-applicable": { icon: "circle-slash", tone: "muted", text: "N/A" },
  skipped: { icon: "debug-step-over", tone: "muted", text: "Skipped" },
};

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
  const { run, settings, mode, state, changeState, act } = usePanel();
  const place = `${isBinaryDataset(run.name) ? "row" : "line"} ${row.line}`;
  const said = row.classes && describeClasses(row.classes);
  // A row with no question has its message as its title.
  const reason = row.reason ?? (row.preview ? row.message : undefined) ?? said;
  const label = row.label && <LabelMark label={row.label} />;
  // Such a label needs no attention, so it leaves the room to the reason.
  const labelAgrees = row.label?.agrees === true;

  function choose(): void {
    changeState({ rowId: row.id, rowIsOpen: true });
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
      {row.change !== undefined && (
        <Delta delta={row.change} unit={rowUnitOf(mode, settings.scale)} />
      )}
      <span class="row-text">
        <span class="row-preview" title={row.preview} dir="auto">
          {row.preview || row.message || row.id}
        </span>
        <span class="row-facts">
          {row.stale && <Mark icon="edit">stale</Mark>}
          {row.flaky && <Mark icon="pulse">flaky</Mark>}
          {isSplit(row) && <Mark icon="law">split</Mark>}
          {row.flipped && <Mark icon="arrow-swap">flipped</Mark>}
          {row.warnings.map((code) => (
            <Mark key={code} icon="warning">
              {code}
            </Mark>
          ))}
          {!labelAgrees && label}
          {reason && (
            <span class="row-reason" title={reason} dir="auto">
              {reason}
            </span>
          )}
          {labelAgrees && label}
        </span>
      </span>
      <span class="row-line">{place}</span>
    </div>
  );
}

export function badgeOf(row: RowSummary, settings: JudgingSettings): Badge {
  const { status, score, pass, winner, place } = row;
  if (status !== "scored") return UNSCORED[status];
  if (score === null || pass === null) return UNSCORED.error;
  return viewOf(settings).badge({ score, pass, winner, place }, settings);
}
