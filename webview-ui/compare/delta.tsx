import type { VNode } from "preact";
import { formatChange, type Unit } from "../../src/protocol/comparison";

/** "▼4.0" */
export function Delta({ delta, unit }: { delta: number; unit: Unit }): VNode {
  const size = formatChange({ delta }, unit).replace(/^[−+]/, "");
  const [mark, way, tone] = delta > 0 ? ["▲", "Up", "good"] : ["▼", "Down", "bad"];
  // The badge beside it already says whether such a row passes.
  const isBinary = unit !== "share" && unit.binary;
  const label = isBinary
    ? `This row ${size}, unlike in the base run`
    : `${way} ${size} against the base run`;
  return (
    <span class="delta" role="img" aria-label={label} title={label}>
      <span class={`tone-${tone}`}>{mark}</span>
      {!isBinary && size}
    </span>
  );
}
