import type { VNode } from "preact";
import type { VariantModel } from "../../src/protocol/variants";

/** The number that stands for a variant in the table, the plot and the grid. */
export function Mark({ number, isWinner }: Pick<VariantModel, "number" | "isWinner">): VNode {
  return (
    <span class="variant-mark" data-winner={isWinner} aria-hidden="true">
      {number}
    </span>
  );
}
