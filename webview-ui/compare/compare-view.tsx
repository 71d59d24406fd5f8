import type { VNode } from "preact";
import type { ShownComparison } from "../../src/protocol/comparison";
import { formatCount, plural } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Notice } from "../components/notice";
import { Placeholder } from "../components/placeholder";
import { Section } from "../components/section";
import { FailureChanges } from "../failures/failure-changes";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { BasePicker } from "./base-picker";
import { ChangeTables } from "./change-tables";
import { MovedRows } from "./moved-rows";
import { PromptDiff } from "./prompt-diff";

export function CompareView(): VNode {
  const { baseId } = usePanel().state;
  const { result, failure } = useAnswer({ method: "comparison", baseId });
  return (
    <section class="results" aria-label="Comparison">
      <BasePicker baseId={baseId ?? result?.base.runId} />
      {result && <Comparison key={result.base.runId} {...result} />}
      {result === null && (
        <Placeholder icon="git-compare">
          <p>No earlier version has been judged.</p>
          <p>Change the prompt or the outputs, and press Run.</p>
        </Placeholder>
      )}
      {failure !== undefined && <Placeholder icon="error">{failure}</Placeholder>}
      {result === undefined && failure === undefined && (
        <Placeholder icon="loading">Comparing the runs…</Placeholder>
      )}
    </section>
  );
}

function Comparison(shown: ShownComparison): VNode {
  return (
    <div class="comparison">
      <Verdict {...shown} />
      <FailureChanges baseId={shown.base.runId} />
      <MovedRows {...shown} />
      <PromptDiff {...shown} />
      <ChangeTables {...shown} />
      <UnpairedRows {...shown} />
    </div>
  );
}

const TONES = { better: "good", worse: "bad", same: "muted", inconclusive: "muted" };

function Verdict({ model, base }: ShownComparison): VNode {
  const { run } = usePanel();
  const running = run.overview.state === "running";
  const isInHeader = !run.gate && run.standing?.baseRunId === base.runId;
  const { verdict, mark, headline, score, stop, pairing, doubt, warnings } = model;
  // A verdict that is read again and again as rows arrive would often be chance.
  if (running) return <h2 class="muted comparison-facts">The verdict comes when the run ends.</h2>;

  const means = score?.move;
  // The means of an early stop are those of the rows before it, and more may have been paired since.
  const ownStop = isInHeader ? undefined : stop;
  const facts =
    means && stop
      ? [`${means} (${ownStop ?? "up to the stop"})`, `in all, ${pairing}`]
      : [means, pairing, ownStop];

  const Facts = isInHeader ? "h2" : "p";

  return (
    <div class="section" role="group" aria-label="Verdict">
      {!isInHeader && (
        <h2 class="comparison-verdict">
          <span class={`tone-${TONES[verdict]}`} aria-hidden="true">
            {mark}
          </span>{" "}
          {headline}
        </h2>
      )}
      <Facts class="muted comparison-facts">{facts.filter(Boolean).join(" · ")}</Facts>
      {doubt !== undefined && !isInHeader && <Notice kind="info">{doubt}</Notice>}
      {warnings.map((message) => (
        <Notice key={message} kind="warning">
          {message}
        </Notice>
      ))}
    </div>
  );
}

function UnpairedRows({ unpaired }: ShownComparison): VNode | null {
  if (unpaired.length === 0) return null;
  return (
    <Section title="Not paired">
      {unpaired.map(({ why, count, rows }) => (
        <Disclosure key={why} title={`${plural(count, "row")} ${why}`}>
          <ul>
            {rows.map(({ id, line, preview, message }) => (
              <li key={id} class="ellipsis" title={message ?? preview}>
                <span class="muted">line {line}</span> {preview}{" "}
                <span class="muted">{message}</span>
              </li>
            ))}
          </ul>
          {count > rows.length && <p class="muted">And {formatCount(count - rows.length)} more.</p>}
        </Disclosure>
      ))}
    </Section>
  );
}
