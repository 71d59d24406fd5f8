import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Placeholder } from "../components/placeholder";
import { RowDetailPane } from "../detail/row-detail";
import { ask } from "../host";
import { usePanel } from "../panel-context";
import { Coverage } from "../summary/coverage";
import { RunNotices } from "../summary/run-notices";
import { ALL_ROWS } from "../view-state";

/** One text needs no rates, charts or list: its verdict has the whole panel. */
export function OneOffView(): VNode {
  const { run, state, changeState } = usePanel();

  useEffect(() => {
    if (state.rowId !== undefined) return;
    let current = true;
    ask({ method: "rows", query: { sort: "line", ...ALL_ROWS }, offset: 0, limit: 1 }).then(
      ({ rows: [row] }) => current && row && changeState({ rowId: row.id }),
      // The next update asks again.
      () => undefined,
    );
    return () => void (current = false);
  }, [run, state.rowId, changeState]);

  const waiting =
    run.overview.state === "running" ? (
      <Placeholder icon="loading">Judging…</Placeholder>
    ) : (
      <Placeholder icon="law">There is no verdict yet. Press Run.</Placeholder>
    );
  return (
    <>
      <section class="summary" aria-label="Summary">
        <Coverage />
        <RunNotices />
      </section>
      <section class="results" aria-label="Results">
        <div class="detail-scroll" role="group" aria-label="Verdict" tabIndex={0}>
          {state.rowId === undefined ? waiting : <RowDetailPane />}
        </div>
      </section>
    </>
  );
}
