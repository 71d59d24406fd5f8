import type { VNode } from "preact";
import type { JudgeLine, ShownJudgeComparison } from "../../src/protocol/judges";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { Notice } from "../components/notice";
import { TaskControls } from "../components/task-controls";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { Topic } from "./topic";

/** A model's name is long, so it has a row of its own above its figures. */
function Lines(props: { line: JudgeLine; hasOrder: boolean; isInUse: boolean }): VNode {
  const { act } = usePanel();
  const { line, hasOrder, isInUse } = props;
  const { name, kind, mark, agreement, interval, judged, order, cost, latency, usable } = line;
  return (
    <tbody>
      <tr>
        <th scope="rowgroup" colSpan={hasOrder ? 5 : 4}>
          <div>
            <span class="judge-name">
              {name} {mark && <span class="judge-mark">{mark}</span>}
            </span>
            {isInUse && <span class="muted">In use</span>}
            {!isInUse && usable && kind === "judge" && (
              <Button
                title={`Make ${name} the suite's judge`}
                onClick={() => act({ method: "useJudge", judge: name })}
              >
                Use this judge
              </Button>
            )}
          </div>
        </th>
      </tr>
      <tr>
        <td>
          <strong>{agreement}</strong> <span class="muted small">{interval}</span>
        </td>
        <td>{judged}</td>
        {hasOrder && <td>{order}</td>}
        <td>{cost}</td>
        <td>{latency}</td>
      </tr>
    </tbody>
  );
}

function Comparison({ shown }: { shown: ShownJudgeComparison }): VNode {
  const { headline, details, lines, warnings, key, inUse, stale } = shown;
  const hasOrder = lines.some(({ order }) => order !== undefined);
  const titles = ["Agreement", "Judged", ...(hasOrder ? ["Order"] : []), "1,000 rows", "Latency"];
  return (
    <>
      {stale && <Notice kind="warning">This comparison is stale. {stale}</Notice>}
      <p>
        <strong>{headline}</strong> {details.join(" ")}
      </p>
      <table class="judges" aria-label="Judges, best first">
        <thead>
          <tr>
            {titles.map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        {lines.map((line) => (
          <Lines key={line.name} line={line} hasOrder={hasOrder} isInUse={line.name === inUse} />
        ))}
      </table>
      {warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <Disclosure title="How to read this">
        <p>{key}</p>
      </Disclosure>
    </>
  );
}

export function WhichJudge(): VNode {
  const { result, failure } = useAnswer({ method: "judgeComparison" });
  return (
    <Topic title="Which judge is best?">
      {failure !== undefined && <Notice kind="error">{failure}</Notice>}
      {result ? (
        <Comparison shown={result} />
      ) : (
        <p class="muted">Try several models on the rows that you have labelled.</p>
      )}
      <TaskControls
        kind="judges"
        title={result ? "Compare again…" : "Compare judges…"}
        icon="law"
        request={{ method: "compareJudges" }}
      />
    </Topic>
  );
}
