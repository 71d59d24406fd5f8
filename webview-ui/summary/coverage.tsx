import type { VNode } from "preact";
import {
  describeCalls,
  describeCoverage,
  describeSpending,
  formatCount,
  formatDuration,
  plural,
  type RunOverview,
} from "../../src/protocol/results";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { usePanel } from "../panel-context";

function otherFacts({ summary, state, durationMs, rejudged }: RunOverview): string[] {
  const { notApplicable, skipped } = summary;
  return [
    notApplicable > 0 && `${formatCount(notApplicable)} not applicable`,
    skipped > 0 && `${formatCount(skipped)} ${state === "running" ? "to go" : "not judged"}`,
    rejudged > 0 && `${formatCount(rejudged)} re-judged`,
    durationMs !== null && formatDuration(durationMs),
    describeCalls(summary),
    ...describeSpending(summary),
  ].filter((fact) => fact !== false);
}

/** How many rows the headline rests on, and what they cost. */
export function Coverage(): VNode {
  const { run, act } = usePanel();
  const { summary, state } = run.overview;
  const running = state === "running";
  return (
    <div class="coverage" role="status" aria-busy={running}>
      <span class="covered">{describeCoverage(summary)}</span>
      {summary.errors > 0 && (
        <span class="covered">
          <Icon name="error" tone="bad" /> {plural(summary.errors, "error")}{" "}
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
      {otherFacts(run.overview).map((fact) => (
        <span key={fact}>{fact}</span>
      ))}
    </div>
  );
}
