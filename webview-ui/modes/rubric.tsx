import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";
import { MetBadge, Statements } from "./rubric/statements";

function Findings({ record }: { record: RowRecord }): VNode {
  return <Statements statements={findingsIn(record, "rubric")?.statements} record={record} />;
}

function Rubric({ content }: RowToLabel): VNode {
  const statements = [...(usePanel().settings.rubric ?? []), ...(content.rubric ?? [])];
  return <TextSection title="Rubric" text={statements.map(({ text }) => `• ${text}`).join("\n")} />;
}

export const rubricView: ModeView<"score"> = {
  ...pointwiseView,
  Findings,
  shows: ["reasons"],
  labelling: { ...pointwiseView.labelling, Standard: Rubric },

  describePass: (settings) =>
    settings.passMark === 1
      ? "Rows that meet every statement"
      : pointwiseView.describePass(settings),

  titleOf: ({ description }) => description,

  scoreOf: (_, { score }) => <MetBadge met={score === 1} />,
};
