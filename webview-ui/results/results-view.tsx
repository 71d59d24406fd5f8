import type { VNode } from "preact";
import { RowDetailPane } from "../detail/row-detail";
import { useLabelKeys } from "../labels/label-keys";
import { Breakdown } from "../summary/breakdown";
import { RowList } from "./row-list";
import { Toolbar } from "./toolbar";

export function ResultsView(): VNode {
  const onKeyDown = useLabelKeys();
  return (
    <section class="results" aria-label="Results">
      <Breakdown />
      <Toolbar />
      <div class="panes" onKeyDown={onKeyDown}>
        <RowList />
        <RowDetailPane />
      </div>
    </section>
  );
}
