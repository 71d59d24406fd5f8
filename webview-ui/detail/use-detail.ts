import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ShownDetail } from "../../src/protocol/messages";
import { messageOf } from "../../src/protocol/results";
import { ask, onHostEvent } from "../host";
import { usePanel } from "../panel-context";

type Loaded = { detail: ShownDetail | null } | { failure: string };

/** The selected row's detail. The last one stays on show until the next has come. */
export function useDetail(): Loaded | undefined {
  const { run, state, changeState } = usePanel();
  const { rowId } = state;
  const [loaded, setLoaded] = useState<Loaded>();
  const sent = useRef(0);
  const received = useRef(0);

  useLayoutEffect(() => {
    return onHostEvent((event) => {
      if (event.type === "detail") setLoaded({ detail: event.detail });
    });
  }, []);

  // An ordinary effect would wait for the next frame before it asked.
  useLayoutEffect(() => {
    if (rowId === undefined) return;
    const turn = ++sent.current;
    function accept(answer: Loaded): void {
      if (turn < received.current) return;
      received.current = turn;
      setLoaded(answer);
      // A save may stop before it reaches the selected row. The list then selects its first.
      const isAbsent = "detail" in answer && !answer.detail && run.overview.state === "partial";
      if (isAbsent && turn === sent.current) changeState({ rowId: undefined });
    }
    ask({ method: "detail", rowId }).then(
      (detail) => accept({ detail }),
      (error: unknown) => accept({ failure: messageOf(error) }),
    );
  }, [run, rowId]);

  return rowId === undefined ? undefined : loaded;
}
