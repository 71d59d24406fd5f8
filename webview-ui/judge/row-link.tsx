import type { VNode } from "preact";
import { useShowRows } from "./use-show-rows";

/** Goes to a row in the Results tab. */
export function RowLink({ id, line, text }: { id: string; line: number; text: string }): VNode {
  const showRows = useShowRows();
  return (
    <button
      type="button"
      class="button link ellipsis"
      title={`Show the row of line ${line}`}
      dir="auto"
      onClick={() => showRows({}, id)}
    >
      {text || id}
    </button>
  );
}
