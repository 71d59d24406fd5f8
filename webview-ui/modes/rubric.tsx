import type { VNode } from "preact";
import { formatPercent, type RowRecord } from "../../src/protocol/results";
import { OutputAndReferences } from "../detail/output-and-references";
import { MetBadge, Statements } from "../detail/statements";
import type { ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

function Answers({ record: { content, outcome } }: { record: RowRecord }): VNode {
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  return (
    <>
      <OutputAndReferences content={content} />
      {verdict?.findings?.mode === "rubric" && (
        <Statements statements={verdict.findings.statements} judgments={verdict.judgments} />
      )}
    </>
  );
}

export const rubricView: ModeView = {
  ...pointwiseView,
  Answers,
  shows: ["reasons"],

  describePass: (settings) =>
    settings.passMark === 1
      ? "Rows that meet every statement"
      : pointwiseView.describePass(settings),

  titleOf: ({ description }) => description,

  // A statement's mean is a share of rows. A tag's, which has no name, is a score.
  meanOf: (of) =>
    "name" in of ? { format: formatPercent, unit: "met" } : pointwiseView.meanOf(of),

  scoreOf: (_, { score }) => <MetBadge met={score === 1} />,
};
