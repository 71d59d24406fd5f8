import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { OutputAndReferences } from "../detail/output-and-references";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";
import { MetBadge, Statements } from "./rubric/statements";

function Answers({ record }: { record: RowRecord }): VNode {
  const { content, outcome } = record;
  const findings = findingsIn(record, "rubric");
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  return (
    <>
      <OutputAndReferences content={content} />
      {verdict && findings && (
        <Statements statements={findings.statements} judgments={verdict.judgments} />
      )}
    </>
  );
}

function Rubric({ content }: RowToLabel): VNode {
  const statements = [...(usePanel().settings.rubric ?? []), ...(content.rubric ?? [])];
  return <TextSection title="Rubric" text={statements.map(({ text }) => `• ${text}`).join("\n")} />;
}

export const rubricView: ModeView<"score"> = {
  ...pointwiseView,
  Answers,
  shows: ["reasons"],
  labelling: { ...pointwiseView.labelling, Standard: Rubric },

  describePass: (settings) =>
    settings.passMark === 1
      ? "Rows that meet every statement"
      : pointwiseView.describePass(settings),

  titleOf: ({ description }) => description,

  scoreOf: (_, { score }) => <MetBadge met={score === 1} />,
};
