import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Icon } from "../components/icon";
import { RowDetailPane } from "../detail/row-detail";
import { plainKey } from "../labels/label-keys";
import { usePanel } from "../panel-context";
import type { ListState } from "./row-list";

const STEPS: Partial<Record<string, number>> = { arrowleft: -1, arrowright: 1 };

/** The selected row's detail, with the ways back to the list and on through it. */
export function DetailPane({ list: { selected, total, step } }: { list: ListState }): VNode {
  const { state, changeState } = usePanel();
  const scroller = useRef<HTMLDivElement>(null);
  const close = (): void => changeState({ rowIsOpen: false });
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [state.rowId]);

  function onKeyDown(event: KeyboardEvent): void {
    const key = plainKey(event) ?? "";
    const by = STEPS[key];
    // Within the detail, the arrows may scroll a wide table or a line of code.
    const isWithin = event.target instanceof Element && event.target.closest(".detail");
    if (key === "escape") close();
    else if (by && !isWithin) step(by);
  }

  const stepButton = (by: number, label: string, icon: string, atEnd: boolean): VNode => (
    <button
      type="button"
      class="step"
      aria-label={label}
      title={`${label} (${by < 0 ? "Left" : "Right"})`}
      aria-disabled={atEnd}
      onClick={() => step(by)}
    >
      <Icon name={icon} />
    </button>
  );

  return (
    <div class="detail-pane" onKeyDown={onKeyDown}>
      <div class="detail-bar">
        <Button icon="arrow-left" title="Back to the list (Escape)" onClick={close}>
          Back
        </Button>
        <span class="muted number" role="status">
          {selected !== undefined && `${formatCount(selected + 1)} of ${formatCount(total)}`}
        </span>
        {stepButton(-1, "Previous row", "chevron-left", total === 0 || selected === 0)}
        {stepButton(1, "Next row", "chevron-right", total === 0 || selected === total - 1)}
      </div>
      <div ref={scroller} class="detail-scroll" role="group" aria-label="Selected row" tabIndex={0}>
        <RowDetailPane />
      </div>
    </div>
  );
}
