import { usePanel } from "../panel-context";
import { labelForKey, plainKey } from "./label-keys";

export const NOTE_FIELD = "label-note";

/** The handler that labels the selected row from the list or from its detail. */
export function useLabelKeys(): (event: KeyboardEvent) => void {
  const { run, mode, state, changeState, act } = usePanel();
  const { rowId } = state;

  async function undo(): Promise<void> {
    const undone = await act({ method: "undoLabel" });
    if (undone) changeState({ rowId: undone });
  }

  return (event) => {
    const key = plainKey(event);
    if (rowId === undefined || run.overview.state === "running") return;
    const value = labelForKey(key, mode);
    if (value) void act({ method: "label", rowId, value });
    else if (key === "u") void undo();
    else if (key === "n") document.getElementById(NOTE_FIELD)?.focus();
    else return;
    event.preventDefault();
  };
}
