import type { ListQuery } from "../../src/protocol/messages";
import { usePanel } from "../panel-context";
import { ALL_ROWS } from "../view-state";

/** Goes to the Results tab, with these rows alone and that one or the first selected. */
export function useShowRows(): (which: Partial<ListQuery>, rowId?: string) => void {
  const { changeState } = usePanel();
  return (which, rowId) => {
    changeState(({ query }) => ({
      tab: "results",
      rowId,
      query: { ...query, ...ALL_ROWS, ...which },
    }));
    requestAnimationFrame(() => document.getElementById("tab-results")?.focus());
  };
}
