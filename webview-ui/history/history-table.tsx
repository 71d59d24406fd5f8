import type { VNode } from "preact";
import { caveatsOf, type RunEntry, titleOfRun } from "../../src/protocol/history";
import { Button } from "../components/button";
import { describeValue, type Series } from "./series";

interface TableProps {
  series: Series[];
  /** Oldest first. */
  runs: RunEntry[];
  onOpen: (run: RunEntry) => void;
}

/** All that the charts show, as text. */
export function HistoryTable({ series, runs, onOpen }: TableProps): VNode {
  return (
    <div class="history-table" role="group" aria-label="Runs" tabIndex={0}>
      <table class="figures">
        <thead>
          <tr>
            {["Run", ...series.map(({ title }) => title), "Judge", "Notes"].map((title, column) => (
              <th key={column} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.toReversed().map((run) => (
            <tr key={run.runId}>
              <th scope="row">
                <Button onClick={() => onOpen(run)}>{titleOfRun(run)}</Button>
              </th>
              {series.map((one, column) => (
                <td key={column}>{describeValue(one, run)}</td>
              ))}
              <td>{run.judge}</td>
              <td>{[run.pinned ? "pinned" : [], caveatsOf(run)].flat().join(", ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
