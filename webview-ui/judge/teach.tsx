import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../../src/protocol/results";
import type { ShownTeaching } from "../../src/protocol/teaching";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { Notice } from "../components/notice";
import { TaskControls } from "../components/task-controls";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { RowLink } from "./row-link";
import { Topic } from "./topic";
import { VerdictLine } from "./verdict-line";

function Lessons({ guidelines, examples }: ShownTeaching): VNode {
  return (
    <>
      <ul class="guidelines" aria-label="Proposed guidelines">
        {guidelines.map(({ text, rows }) => (
          <li key={text}>
            <p dir="auto">{text}</p>
            {rows.length > 0 && (
              <Disclosure title={<span class="muted">From {plural(rows.length, "row")}</span>}>
                <ul class="tried-rows">
                  {rows.map(({ id, line, preview }) => (
                    <li key={id}>
                      <RowLink id={id} line={line} text={preview} />
                    </li>
                  ))}
                </ul>
              </Disclosure>
            )}
          </li>
        ))}
      </ul>
      {examples.length > 0 && (
        <Disclosure title={plural(examples.length, "example")}>
          <ul class="tried-rows">
            {examples.map(({ row, text }) => (
              <li key={row.id}>
                <RowLink id={row.id} line={row.line} text={text} />
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
    </>
  );
}

function Answers({ file, next, stale }: ShownTeaching): VNode {
  const { run, act, changeState } = usePanel();
  const answer = (method: "acceptTeaching" | "discardTeaching"): void => {
    void act({ method });
    // These buttons are about to go.
    document.getElementById("tab-judge")?.focus();
  };
  return (
    <div class="actions">
      {file && !stale && (
        <Button
          look={next === "accept" ? "primary" : "secondary"}
          icon="check"
          title={`Writes ${file}, names it in the suite, and judges the dataset again`}
          busy={run.busy}
          onClick={() => answer("acceptTeaching")}
        >
          Accept
        </Button>
      )}
      {next === "label" && !stale && (
        <Button look="secondary" icon="person" onClick={() => changeState({ queue: "random" })}>
          Label more rows
        </Button>
      )}
      {file && (
        <>
          <Button onClick={() => act({ method: "showTeaching" })}>Show the diff</Button>
          <Button onClick={() => answer("discardTeaching")}>Discard</Button>
        </>
      )}
    </div>
  );
}

function Outcome(teaching: ShownTeaching): VNode {
  const { verdict, details, advice, notices, stale } = teaching;
  const [figures, ...method] = details;
  return (
    <>
      <VerdictLine {...teaching} />
      {stale && <Notice kind="warning">{stale} Teach the judge again.</Notice>}
      {figures && <p>{figures}</p>}
      {method.length > 0 && <p class="muted small">{method.join(" ")}</p>}
      {verdict && <Lessons {...teaching} />}
      {notices.map((notice) => (
        <p key={notice} class="muted small">
          {notice}
        </p>
      ))}
      {!stale && <p>{advice}</p>}
      <Answers {...teaching} />
    </>
  );
}

export function Teach(): VNode | null {
  const { run } = usePanel();
  const { result: teaching, failure } = useAnswer({ method: "teaching" });
  const place = useRef<HTMLDivElement>(null);
  const phase = run.task?.kind === "align" ? run.task.phase : undefined;
  const waits = teaching?.verdict !== undefined && !teaching.stale;

  // The offer and the proposal may lie below the fold, and the button that had the focus may be gone.
  useLayoutEffect(() => {
    if (phase !== "planned" && !waits) return;
    place.current?.closest("section")?.scrollIntoView({ block: "nearest" });
    if (document.hasFocus() && document.activeElement === document.body) place.current?.focus();
  }, [phase === "planned", waits]);

  if (run.labels.status === "no-file" || run.overview.summary.scored === 0) return null;
  return (
    <Topic title="Can it learn from you?">
      <div class="teaching" ref={place} tabIndex={-1}>
        {failure !== undefined && <Notice kind="error">{failure}</Notice>}
        {teaching ? (
          <Outcome {...teaching} />
        ) : (
          <p class="muted">
            Turn your labels and notes into short guidelines for the judge, and test them on labels
            that they were not written from.
          </p>
        )}
      </div>
      {(!waits || phase) && (
        <TaskControls
          kind="align"
          title={teaching ? "Teach again…" : "Teach the judge…"}
          icon="mortar-board"
          request={{ method: "teach" }}
        />
      )}
    </Topic>
  );
}
