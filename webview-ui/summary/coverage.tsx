import type { VNode } from "preact";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";
import { factsOf } from "./run-facts";

/** How many rows the headline rests on, and what they cost. */
export function Coverage(): VNode {
  const { run, act } = usePanel();
  const { state, drift } = run.overview;
  const { coverage } = run.model;
  const running = state === "running";
  const facts = factsOf(run).join(" · ");
  return (
    <div class="coverage" role="status" aria-busy={running}>
      <span class="covered">{coverage.scored}</span>
      {(coverage.errors ?? drift?.repaired) && (
        <span class="covered">
          {coverage.errors && <Icon name="error" tone="bad" />}{" "}
          {coverage.errors ?? "Rows in error have changed"}{" "}
          {!running && !run.busy && (
            <Button
              title="Judge the rows in error again"
              onClick={() => act({ method: "retryErrors" })}
            >
              Retry
            </Button>
          )}
        </span>
      )}
      <span class="ellipsis" title={facts}>
        {facts}
      </span>
    </div>
  );
}
