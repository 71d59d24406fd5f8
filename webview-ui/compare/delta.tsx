import type { VNode } from "preact";
import { formatChange, type Unit } from "../../src/protocol/comparison";

/** "▼4.0" */
export function Delta({ delta, unit }: { delta: number; unit: Unit }): VNode {
  const size = formatChange({ delta }, unit).replace(/^[−+]/, "");
  const [mark, way, tone] = delta > 0 ? ["▲", "Up", "good"] : ["▼", "Down", "bad"];
  const label = `${way} ${size} against the base run`;
  return (
    <span class="delta" role="img" aria-label={label} title={label}>
      <span class={`tone-${tone}`}>{mark}</span>
      {size}
    </span>
  );
}
