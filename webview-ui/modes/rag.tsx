import type { VNode } from "preact";
import { referencesOf, type RowRecord } from "../../src/protocol/results";
import { TextSection } from "../detail/text-section";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";
import { Claims, markUnsupported } from "./rag/claims";
import { Contexts } from "./rag/contexts";
import { References } from "./rag/references";

function Answers({ record }: { record: RowRecord }): VNode {
  const { content, outcome } = record;
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const findings = findingsIn(record, "rag");
  const claims = findings?.claims ?? [];
  const { output, model, contexts } = content;
  const spans = markUnsupported(output ?? "", claims);
  return (
    <>
      <TextSection title="Output" model={model} text={output} spans={spans} />
      {claims.length > 0 && <Claims claims={claims} samples={verdict?.judgments.length ?? 1} />}
      <References texts={referencesOf(content)} findings={findings} />
      {contexts && <Contexts texts={contexts} findings={findings?.contexts} />}
    </>
  );
}

export const ragView: ModeView<"score"> = {
  ...pointwiseView,
  Answers,
  shows: ["contexts"],

  // A ratio needs no unit, and "0.40 / 1 in 2 rows" would read as one row in two.
  describeUnit: (unit) =>
    unit !== "share" && unit.max === 1 ? "" : pointwiseView.describeUnit(unit),
};
