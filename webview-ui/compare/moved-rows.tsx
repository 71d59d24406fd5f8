import type { VNode } from "preact";
import {
  formatMove,
  type MovedRow,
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

const OPEN_AT_FIRST = 3;

function RowChange({ row, baseId, unit }: { row: MovedRow; baseId: string; unit: Unit }): VNode {
  const { changeState, act } = usePanel();
  const rowId = row.id;
  const { result, failure } = useAnswer({ method: "rowChange", baseId, rowId });
  if (failure !== undefined) return <Notice kind="error">{failure}</Notice>;
  if (!result) return <p class="muted">Loading the outputs…</p>;

  const { before, after } = result;
  return (
    <>
      <p class="moved-facts">
        <span>
          {formatMove(row, unit)}
          {row.now && `, now ${row.now}`}
        </span>
        <RowPlace id={rowId} line={row.line} />
        <Button onClick={() => changeState({ tab: "results", rowId })}>Detail</Button>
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
      <div class="text-pair">
        {before.reason && (
          <p>
            <span class="muted">Reason before:</span> {before.reason}
          </p>
        )}
        {after.reason && (
          <p>
            <span class="muted">Reason after:</span> {after.reason}
          </p>
        )}
      </div>
    </>
  );
}

export function MovedRows({
  model: { unit },
  moved,
  base,
  movedRows,
}: ShownComparison): VNode | null {
  const { changeState } = usePanel();
  if (movedRows === 0) return null;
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
      {moved.map((row, position) => (
        <Disclosure
          key={row.id}
          startOpen={position < OPEN_AT_FIRST}
          title={
            <>
              <Delta delta={row.delta} unit={unit} />
              <span class="ellipsis" title={row.preview} dir="auto">
                {row.preview || row.id}
              </span>
            </>
          }
        >
          <RowChange row={row} baseId={base.runId} unit={unit} />
        </Disclosure>
      ))}
    </Section>
  );
}
