import type { VNode } from "preact";
import { isBinaryDataset } from "../../src/protocol/results";
import { usePanel } from "../panel-context";
import { Button } from "./button";

/** Goes to the row in its dataset, unless the editor cannot show that file. */
export function RowPlace({ id, line }: { id: string; line: number }): VNode {
  const { run, act } = usePanel();
  if (isBinaryDataset(run.name)) return <span class="muted">Row {line}</span>;
  return (
    <Button
      title="Go to this row in the dataset"
      onClick={() => act({ method: "reveal", rowId: id })}
    >
      Line {line}
    </Button>
  );
}
