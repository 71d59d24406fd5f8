import type { VNode } from "preact";
import { formatStart } from "../../src/protocol/history";
import { describeJudge } from "../../src/protocol/results";
import { Button } from "../components/button";
import { cssPercent } from "../components/meter";
import { usePanel } from "../panel-context";

export function TitleBar(): VNode {
  const { run, settings, act } = usePanel();
  const { header, state, summary } = run.overview;
  const running = state === "running";
  const busy = running || run.busy;
  const runTitle = header.selection ? "Run all" : "Run";
  const facts = [
    run.folder,
    header.subject?.variant ?? header.subject?.prompt?.path.split("/").at(-1),
    settings.classify ? "classifier" : settings.mode,
    describeJudge(settings.judge),
    header.selection && "selected rows",
  ]
    .filter(Boolean)
    .join(" · ");
  const started = new Date(header.startedAt).toLocaleString();
  const finished = summary.rows - summary.skipped;

  return (
    <header class="title-bar with-facts">
      <div class="title">
        <h1 title={header.dataset}>{run.name}</h1>
        <span class="muted" title={`${facts}\nStarted ${started}`}>
          {facts} · {formatStart(header.startedAt)}
        </span>
      </div>
      {!busy && (
        <Button
          look="secondary"
          title="Save the results as data or a report"
          onClick={() => act({ method: "export" })}
        >
          Export
        </Button>
      )}
      <Button
        look={busy ? "secondary" : "primary"}
        icon={busy ? "debug-stop" : "play"}
        title={busy ? "Stop, and keep what has finished" : "Judge new and edited rows"}
        onClick={() => act({ method: busy ? "stop" : "run" })}
      >
        {busy ? "Stop" : runTitle}
      </Button>
      {running && (
        <div
          class="progress"
          role="progressbar"
          aria-label="Rows judged"
          aria-valuemax={summary.rows}
          aria-valuenow={finished}
          style={{ width: cssPercent(finished / summary.rows) }}
        />
      )}
    </header>
  );
}
