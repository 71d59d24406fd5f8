import type { ListQuery } from "../../src/protocol/messages";
import { usePanel } from "../panel-context";
import { ALL_ROWS } from "../view-state";

/** Goes to the Results tab, with these rows alone and the first of them selected. */
export function useShowRows(): (which: Partial<ListQuery>) => void {
  const { changeState } = usePanel();
  return (which) => {
    changeState(({ query }) => ({
      tab: "results",
      rowId: undefined,
      query: { ...query, ...ALL_ROWS, ...which },
    }));
    requestAnimationFrame(() => document.getElementById("tab-results")?.focus());
  };
}
