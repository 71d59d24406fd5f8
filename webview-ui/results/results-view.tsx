import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { NOTE_FIELD, plainKey, useLabelKeys } from "../labels/label-keys";
import { usePanel } from "../panel-context";
import { DetailPane } from "./detail-pane";
import { focusRows } from "./focus-rows";
import { RowList, useRowList } from "./row-list";
import { Toolbar } from "./toolbar";

/** The list or one row's detail, and both in a wide panel. The hidden one keeps its place. */
export function ResultsView(): VNode {
  const { state, changeState } = usePanel();
  const isOpen = state.rowIsOpen ?? false;
  const list = useRowList();
  const labelRow = useLabelKeys();
  const wasOpen = useRef(isOpen);
  const wantsNote = useRef(false);

  useLayoutEffect(() => {
    // A lens opens a row too, and the focus then stays in the editor.
    if (wasOpen.current !== isOpen && document.hasFocus()) {
      const isBusyElsewhere = document.activeElement?.closest(".summary, .tabs");
      if (!isBusyElsewhere) focusRows();
    }
    if (wantsNote.current) document.getElementById(NOTE_FIELD)?.focus();
    wasOpen.current = isOpen;
    wantsNote.current = false;
  }, [isOpen]);

  function onKeyDown(event: KeyboardEvent): void {
    if (plainKey(event) === "n" && !isOpen && document.getElementById(NOTE_FIELD)) {
      wantsNote.current = true;
      changeState({ rowIsOpen: true });
    }
    labelRow(event);
  }

  return (
    <section class="results" aria-label="Results">
      <div class={isOpen ? "panes row-open" : "panes"} onKeyDown={onKeyDown}>
        <div class="list-pane">
          <Toolbar />
          <RowList list={list} />
        </div>
        <DetailPane list={list} />
      </div>
    </section>
  );
}
