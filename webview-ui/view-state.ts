import { useCallback, useState } from "preact/hooks";
import type { ListQuery, SavedRun } from "../src/protocol/messages";
import type { LabelGoal } from "../src/protocol/teaching";
import type { QueueName } from "../src/protocol/trust";
import { editor } from "./host";

const VERSION = 1;

/** What the user has chosen. The editor keeps it while the panel is hidden, and across a reload. */
export interface ViewState extends Partial<SavedRun> {
  version: typeof VERSION;
  query: ListQuery;
  tab?: string;
  /** The run that the user picked to compare with. */
  baseId?: string;
  rowId?: string;
  /** The page of the variants' grid, from 0. */
  variantsPage?: number;
  /** The selected row's detail has taken the list's place, where there is no room for both. */
  rowIsOpen?: boolean;
  /** The labelling queue that is open. */
  queue?: QueueName;
  goal?: LabelGoal;
  showDiff: boolean;
}

export type ChangeState = (
  change: Partial<ViewState> | ((state: ViewState) => Partial<ViewState>),
) => void;

export const ALL_ROWS = {
  filter: "all",
  search: "",
  tag: undefined,
  check: undefined,
  cell: undefined,
  classes: undefined,
} as const;

function loadState(): ViewState {
  const saved = editor.getState() as ViewState | undefined;
  if (saved?.version === VERSION) return saved;
  return {
    version: VERSION,
    query: { sort: "worst", ...ALL_ROWS },
    showDiff: true,
  };
}

export function useViewState(): [ViewState, ChangeState] {
  const [state, setState] = useState(loadState);
  const changeState = useCallback<ChangeState>((change) => {
    setState((old) => {
      const part = typeof change === "function" ? change(old) : change;
      const next = { ...old, ...part };
      // A link to the Results tab leads to the row that it names, or else to the list.
      if (part.tab === "results") next.rowIsOpen = part.rowId !== undefined;
      if (next.rowId === undefined) next.rowIsOpen = false;
      if (next.queue === undefined) next.goal = undefined;
      editor.setState(next);
      return next;
    });
  }, []);
  return [state, changeState];
}
