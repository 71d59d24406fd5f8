import type { VNode } from "preact";
import { labelChoices, type VerdictClass } from "../../src/protocol/trust";
import type { ModeView } from "../modes/mode-view";
import { usePanel } from "../panel-context";

export const NOTE_FIELD = "label-note";

/** The handler that labels the selected row from the list or from its detail. */
export function useLabelKeys(): (event: KeyboardEvent) => void {
  const { run, settings, mode, state, changeState, act } = usePanel();
  const { rowId } = state;

  async function undo(): Promise<void> {
    const undone = await act({ method: "undoLabel" });
    if (undone) changeState({ rowId: undone });
  }

  return (event) => {
    const key = plainKey(event);
    if (rowId === undefined || settings.classify || run.overview.state === "running") return;
    const value = labelForKey(key, mode);
    if (value) void act({ method: "label", rowId, value });
    else if (key === "u") void undo();
    else if (key === "n") document.getElementById(NOTE_FIELD)?.focus();
    else return;
    event.preventDefault();
  };
}

/** A label's key is its first letter. */
export function keyOf(value: VerdictClass): string {
  return value.charAt(0);
}

export function labelForKey(key: string | undefined, mode: ModeView): VerdictClass | undefined {
  return labelChoices(mode).find((value) => keyOf(value) === key);
}

/** In lower case. Undefined for typing, a shortcut of the editor's, or a key that is held down. */
export function plainKey(event: KeyboardEvent): string | undefined {
  const { target, ctrlKey, metaKey, altKey, repeat, key } = event;
  const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
  return isTyping || ctrlKey || metaKey || altKey || repeat ? undefined : key.toLowerCase();
}

export function Key({ children }: { children: string }): VNode {
  return <kbd aria-hidden="true">{children}</kbd>;
}
