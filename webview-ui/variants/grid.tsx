import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { formatCount } from "../../src/protocol/results";
import {
  describeDisagreements,
  GRID_PAGE_ROWS,
  type ShownCell,
  type ShownGridRow,
  type ShownVariants,
  type VariantModel,
} from "../../src/protocol/variants";
import { type Badge, RowBadge } from "../components/badge";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";
import { Mark } from "./mark";

/** The rows, with each variant's answer next to the others. */
export function Grid({ model, page, rows }: ShownVariants): VNode {
  const { changeState } = usePanel();
  const top = useRef<HTMLElement>(null);
  const first = page * GRID_PAGE_ROWS;
  const last = first + rows.length;
  const count = model.variants.length;
  // More columns than fit go on further lines, as evenly as they can.
  const columns = (most: number): number => Math.ceil(count / Math.ceil(count / most));

  function turn(step: number): void {
    changeState({ variantsPage: page + step });
    top.current?.parentElement?.scrollTo({ top: top.current.offsetTop });
  }

  return (
    <section ref={top} aria-label="Answers side by side">
      <div class="grid-heading">
        <h3>{describeDisagreements(model)}</h3>
        {model.rows > GRID_PAGE_ROWS && (
          <nav aria-label="Pages of rows">
            <Button busy={page === 0} onClick={() => turn(-1)}>
              Previous
            </Button>
            <span class="muted" role="status">
              {formatCount(first + 1)}–{formatCount(last)}
            </span>
            <Button busy={last >= model.rows} onClick={() => turn(1)}>
              Next
            </Button>
          </nav>
        )}
      </div>
      <ul style={{ "--narrow": columns(3), "--wide": columns(5) }}>
        {rows.map((row) => (
          <Row key={row.id} row={row} variants={model.variants} />
        ))}
      </ul>
    </section>
  );
}

function Row({ row, variants }: { row: ShownGridRow; variants: VariantModel[] }): VNode {
  const [open, setOpen] = useState(false);
  return (
    <li class="grid-row" data-open={open}>
      <button
        type="button"
        class="grid-question"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name={open ? "chevron-down" : "chevron-right"} />
        <span class="grid-text" dir="auto">
          {row.question || `Line ${row.line}`}
        </span>
      </button>
      <div class="grid-cells">
        {variants.map((variant, column) => {
          const cell = row.cells[column];
          return cell && <Cell key={variant.runId} cell={cell} variant={variant} open={open} />;
        })}
      </div>
    </li>
  );
}

function Cell({
  cell,
  variant,
  open,
}: {
  cell: ShownCell;
  variant: VariantModel;
  open: boolean;
}): VNode {
  const { act } = usePanel();
  const { id, answer, reason, pass } = cell;
  const { name, runId } = variant;
  return (
    <div class="grid-cell" role="group" aria-label={name}>
      <div class="grid-cell-head">
        <Mark {...variant} />
        <span class="ellipsis muted" title={name}>
          {name}
        </span>
        <RowBadge {...badgeOf(cell)} />
      </div>
      {answer !== undefined && (
        <p class="grid-text grid-answer" dir="auto">
          {answer.trim() || <em class="muted">The answer is empty.</em>}
        </p>
      )}
      {reason && (open || !pass) && (
        <p class="grid-text muted" dir="auto">
          {reason}
        </p>
      )}
      {open && id !== undefined && (
        <Button onClick={() => act({ method: "openRun", runId, rowId: id })}>Show the row</Button>
      )}
    </div>
  );
}

function badgeOf({ status, pass, text }: ShownCell): Badge {
  if (status === "error") return { icon: "warning", tone: "warning", text };
  if (pass === null) return { icon: "dash", tone: "muted", text };
  if (pass) return { icon: "check", tone: "good", text, meaning: "Passed" };
  return { icon: "close", tone: "bad", text, meaning: "Failed" };
}
