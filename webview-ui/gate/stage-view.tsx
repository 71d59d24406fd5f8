import type { VNode } from "preact";
import {
  describeMeasure,
  type GateRow,
  shownStatus,
  type Stage,
  STAGE_TITLES,
} from "../../src/protocol/gate";
import { formatCount, plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { RowLink } from "../judge/row-link";
import { usePanel } from "../panel-context";
import { Status } from "./status";

function Row({ id, line, preview, message, reason }: GateRow): VNode {
  return (
    <li>
      {line === null ? (
        <p class="ellipsis">{preview || id}</p>
      ) : (
        <RowLink id={id} line={line} text={preview} />
      )}
      <p class="muted small">
        {line !== null && `Line ${line} · `}
        {message}
        {reason && ` · ${reason}`}
      </p>
    </li>
  );
}

/** `said` is the gate's headline, whose reason is not given twice. */
export function StageView({ stage, said }: { stage: Stage; said: string }): VNode {
  const { act } = usePanel();
  const { name, reasons, notes, measures, rows, moreRows, runId } = stage;
  const status = shownStatus(stage);
  const unsaid = reasons.filter((reason) => !said.includes(reason));
  return (
    <section class="topic stage" aria-label={STAGE_TITLES[name]}>
      <h2>
        <span class="stage-name">{STAGE_TITLES[name]}</span>
        <Status status={status} />
      </h2>
      {unsaid.map((reason) => (
        <p key={reason} class={status === "skipped" ? "muted" : undefined}>
          {reason}
        </p>
      ))}
      {measures.length > 0 && (
        <ul class="measures">
          {measures.map((measure) => (
            <li key={measure.name}>
              <span class="ellipsis" title={measure.title}>
                {measure.title}
              </span>
              <Status status={shownStatus(measure)} />
              <span class="muted">{describeMeasure(measure)}</span>
            </li>
          ))}
        </ul>
      )}
      {notes.map((note) => (
        <p key={note} class="muted small">
          {note}
        </p>
      ))}
      {runId !== undefined && (
        <p>
          Its calls and cost are not in the figures above.{" "}
          <Button onClick={() => act({ method: "openRun", runId })}>Open its run</Button>
        </p>
      )}
      {rows.length > 0 && (
        <Disclosure
          title={plural(rows.length + moreRows, "row")}
          startOpen={status !== "passed" && status !== "noise"}
        >
          <ul class="tried-rows">
            {rows.map((row, place) => (
              <Row key={place} {...row} />
            ))}
            {moreRows > 0 && <li class="muted">And {formatCount(moreRows)} more.</li>}
          </ul>
        </Disclosure>
      )}
    </section>
  );
}
