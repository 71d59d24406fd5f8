import { useEffect, useRef, useState } from "preact/hooks";
import type { PanelRequest } from "../../src/protocol/messages";
import { messageOf } from "../../src/protocol/results";
import type { LabelValue, QueueName, RowToLabel } from "../../src/protocol/trust";
import { ask } from "../host";
import { usePanel } from "../panel-context";

export type Answer = LabelValue | "skip";

interface Queue {
  /** Undefined while it loads, and null when the queue is empty. */
  row: RowToLabel | null | undefined;
  failure: string | undefined;
  /** What has been given since the queue was opened, oldest first. */
  given: Answer[];
  give: (answer: Answer, note: string) => void;
  undo: () => void;
}

export function useQueue(queue: QueueName): Queue {
  const { run } = usePanel();
  const [row, setRow] = useState<RowToLabel | null>();
  const [failure, setFailure] = useState<string>();
  const [given, setGiven] = useState<Answer[]>([]);
  const writing = useRef(false);
  const turn = useRef(0);

  async function load(): Promise<void> {
    const mine = ++turn.current;
    const next = await ask({ method: "nextToLabel", queue });
    if (mine === turn.current) setRow(next);
  }

  const fail = (error: unknown): void => setFailure(messageOf(error));

  // The labels file may have been edited from outside.
  useEffect(() => {
    if (!writing.current) load().catch(fail);
  }, [run]);

  /** A key that comes before the next row is on show would label a row unseen, and is dropped. */
  async function write(request: PanelRequest, after: Answer[]): Promise<void> {
    if (writing.current) return;
    writing.current = true;
    turn.current++;
    setFailure(undefined);
    try {
      await ask(request);
      await load().finally(() => setGiven(after));
    } catch (error) {
      fail(error);
    }
    writing.current = false;
  }

  return {
    row,
    failure,
    given,
    give(answer, note) {
      if (!row) return;
      const request: PanelRequest =
        answer === "skip"
          ? { method: "skipLabel", rowId: row.id, queue }
          : { method: "label", rowId: row.id, value: answer, queue, note: note || undefined };
      void write(request, [...given, answer]);
    },
    undo() {
      if (given.length > 0) void write({ method: "undoLabel" }, given.slice(0, -1));
    },
  };
}
