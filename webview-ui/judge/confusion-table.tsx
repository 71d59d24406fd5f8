import type { VNode } from "preact";
import { formatCount, plural } from "../../src/protocol/results";
import { CLASS_TITLES, type VerdictClass } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { useShowRows } from "./use-show-rows";

interface ConfusionProps {
  classes: VerdictClass[];
  counts: number[][];
  /** The other judge's run. Without one, the table's rows are the labels. */
  runId?: string;
}

export function ConfusionTable({ classes, counts, runId }: ConfusionProps): VNode {
  const showRows = useShowRows();
  const [down, across] = runId === undefined ? ["Label", "Judge"] : ["Other", "This"];
  const sides = classes.map((name) => `${down}: ${CLASS_TITLES[name]}`);
  const heads = classes.map((name) => `${across}: ${CLASS_TITLES[name]}`);

  function cell(i: number, j: number): VNode {
    const count = counts[i]?.[j] ?? 0;
    const title = `${sides[i]}, ${heads[j]}`;
    if (count === 0) return <span class="muted">0</span>;
    return (
      <button
        type="button"
        class="button link"
        aria-label={`${title}: ${plural(count, "row")}`}
        title="List these rows"
        onClick={() => showRows({ cell: { title, runId, at: [i, j] } })}
      >
        {formatCount(count)}
      </button>
    );
  }

  return (
    <table class="confusion" aria-label="Confusion matrix">
      <thead>
        <tr>
          <td />
          {heads.map((head) => (
            <th key={head} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {sides.map((side, i) => (
          <tr key={side}>
            <th scope="row">{side}</th>
            {heads.map((head, j) => (
              <td key={head} class={i === j ? "agreed" : undefined}>
                {cell(i, j)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Disagreements({ counts, runId }: Omit<ConfusionProps, "classes">): VNode | null {
  const showRows = useShowRows();
  const differing = counts.flatMap((row, i) => row.filter((_, j) => i !== j));
  const rows = differing.reduce((sum, count) => sum + count, 0);
  if (rows === 0) return null;
  const title = runId === undefined ? "the judge and the label differ" : "the judges differ";
  return (
    <Button onClick={() => showRows({ cell: { title, runId } })}>
      Show {plural(rows, "disagreement")}
    </Button>
  );
}
