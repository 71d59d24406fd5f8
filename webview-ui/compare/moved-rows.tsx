import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  formatMove,
  type MovedRow,
  type RowChange,
  type ShownComparison,
  type Unit,
} from "../../src/protocol/comparison";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { Notice } from "../components/notice";
import { RowPlace } from "../components/row-place";
import { Section } from "../components/section";
import { TextPair } from "../detail/text-pair";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { ALL_ROWS } from "../view-state";
import { Delta } from "./delta";

/** So many fit a laptop's panel. Each row that is shown is read from both runs. */
const SHOWN_AT_FIRST = 5;
const SHOWN_PER_CLICK = 15;

interface RowProps {
  row: MovedRow;
  baseId: string;
  unit: Unit;
}

/** A row's question and its reason now, which unfold to its outputs. */
function MovedItem(props: RowProps): VNode {
  const { row, baseId, unit } = props;
  const { result, failure } = useAnswer({ method: "rowChange", baseId, rowId: row.id });
  const reason = result?.after.reason;
  const title = (
    <>
      <Delta delta={row.delta} unit={unit} />
      <span class="moved-row">
        <span class="ellipsis" title={row.preview} dir="auto">
          {row.preview || `Line ${row.line}`}
        </span>
        <span class="moved-reason" dir="auto">
          {reason}
        </span>
      </span>
    </>
  );
  return (
    <Disclosure title={title}>
      {failure !== undefined && <Notice kind="error">{failure}</Notice>}
      {result && <Outputs {...props} change={result} />}
      {result === undefined && failure === undefined && <p class="muted">Loading the outputs…</p>}
    </Disclosure>
  );
}

function Outputs({ row, baseId, unit, change }: RowProps & { change: RowChange }): VNode {
  const { changeState, act } = usePanel();
  const rowId = row.id;
  const { before, after } = change;
  return (
    <>
      <p class="moved-facts">
        <span>
          {formatMove(row, unit)}
          {row.now && `, now ${row.now}`}
        </span>
        <RowPlace id={rowId} line={row.line} />
        <Button onClick={() => changeState({ tab: "results", rowId, rowIsOpen: true })}>
          Detail
        </Button>
        <Button
          title="Open the two outputs in the diff editor"
          onClick={() => act({ method: "openDiff", baseId, rowId })}
        >
          Open diff
        </Button>
      </p>
      {before.output === after.output ? (
        <TextSection title="Output, unchanged" text={after.output} />
      ) : (
        <TextPair
          base={{ title: "Before", text: before.output }}
          candidate={{ title: "After", text: after.output }}
        />
      )}
      {before.reason && before.reason !== after.reason && (
        <p dir="auto">
          <span class="muted">Reason before:</span> {before.reason}
        </p>
      )}
    </>
  );
}

export function MovedRows({
  model: { rowUnit },
  moved,
  base,
  movedRows,
}: ShownComparison): VNode | null {
  const { changeState } = usePanel();
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  if (movedRows === 0) return null;
  const more = Math.min(moved.length - shown, SHOWN_PER_CLICK);
  const showAll = (): void =>
    changeState(({ query }) => ({
      tab: "results",
      baseId: base.runId,
      query: { ...query, ...ALL_ROWS, filter: "changed" },
    }));
  return (
    <Section
      title="Moved most"
      aside={<Button onClick={showAll}>List {plural(movedRows, "changed row")}</Button>}
    >
      {moved.slice(0, shown).map((row) => (
        <MovedItem key={row.id} row={row} baseId={base.runId} unit={rowUnit} />
      ))}
      {more > 0 && (
        <p>
          <Button onClick={() => setShown(shown + more)}>Show {more} more</Button>
        </p>
      )}
    </Section>
  );
}
