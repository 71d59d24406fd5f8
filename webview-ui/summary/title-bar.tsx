import type { VNode } from "preact";
import { formatStart } from "../../src/protocol/history";
import { Button } from "../components/button";
import { cssPercent } from "../components/meter";
import { usePanel } from "../panel-context";
import { setupOf } from "./run-facts";

export function TitleBar(): VNode {
  const { run, act } = usePanel();
  const { header, state, summary } = run.overview;
  const running = state === "running";
  const busy = running || run.busy;
  const runTitle = header.selection ? "Run all" : "Run";
  const facts = setupOf(run);
  const started = new Date(header.startedAt).toLocaleString();
  const finished = summary.rows - summary.skipped;

  return (
    <header class="title-bar">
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
