import type { VNode } from "preact";
import { RowDetailPane } from "../detail/row-detail";
import { RowList } from "./row-list";
import { Toolbar } from "./toolbar";

export function ResultsView(): VNode {
  return (
    <section class="results" aria-label="Results">
      <Toolbar />
      <div class="panes">
        <RowList />
        <RowDetailPane />
      </div>
    </section>
  );
}
