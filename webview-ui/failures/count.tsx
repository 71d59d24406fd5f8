import type { VNode } from "preact";
import type { ShownCount } from "../../src/protocol/failures";
import type { FailureRows } from "../../src/protocol/messages";
import { formatCount, plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { useShowRows } from "../judge/use-show-rows";

interface CountProps {
  count: ShownCount;
  /** Stands above the rows in the list. */
  title: string;
  failure: FailureRows;
  /** Where no heading says what is counted. */
  withUnit?: boolean;
}

/** Only a true count is a link. An estimate stands beside that of the rows that are known. */
export function Count({ count, title, failure, withUnit }: CountProps): VNode {
  const showRows = useShowRows();
  const { text, rows, exact, estimated } = count;
  const own = withUnit && exact ? plural(rows, "row") : text;
  if (rows === 0) return <span class="muted">{own}</span>;
  return (
    <span>
      {estimated && `${text} · `}
      <Button
        title={`Show the rows: ${title}`}
        onClick={() => showRows({ cell: { title, failure } })}
      >
        {estimated ? `${formatCount(rows)} found` : own}
      </Button>
    </span>
  );
}
