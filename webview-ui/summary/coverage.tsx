import type { VNode } from "preact";
import { formatCount } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";

/** How many rows the headline rests on, and what they cost. */
export function Coverage(): VNode {
  const { run, act } = usePanel();
  const { state, rejudged, drift } = run.overview;
  const { coverage, duration, spending } = run.model;
  const running = state === "running";
  const otherFacts = [
    coverage.notApplicable,
    coverage.skipped && `${coverage.skipped} ${running ? "to go" : "not judged"}`,
    rejudged > 0 && `${formatCount(rejudged)} re-judged`,
    duration,
    ...spending,
  ].filter((fact) => typeof fact === "string");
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
      {otherFacts.map((fact) => (
        <span key={fact}>{fact}</span>
      ))}
    </div>
  );
}
