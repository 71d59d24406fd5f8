import type { VNode } from "preact";
import { referencesOf, type RowRecord } from "../../src/protocol/results";
import { Steps } from "../detail/steps";
import { TextSection } from "../detail/text-section";
import { Chat } from "./conversation/chat";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";
import { rubricView } from "./rubric";
import { Statements } from "./rubric/statements";

function JudgedChat(record: Pick<RowRecord, "content" | "outcome">): VNode {
  return <Chat content={record.content} fault={findingsIn(record, "conversation")?.fault} />;
}

/** With criteria in place of a rubric, the reasons tell of the turn at fault. */
function Findings({ record }: { record: RowRecord }): VNode | null {
  const { statements, fault } = findingsIn(record, "conversation") ?? {};
  if (!statements) return null;
  return (
    <>
      {fault && (
        <p dir="auto">
          <strong>Turn {fault.turn}.</strong> {fault.reason}
        </p>
      )}
      <Statements statements={statements} record={record} />
    </>
  );
}

function Answers({ record }: { record: RowRecord }): VNode {
  const { content, outcome } = record;
  return (
    <>
      <JudgedChat content={content} outcome={outcome} />
      <Steps noun="expected step" remark="shown to the judge" steps={content.expected_steps} />
      {referencesOf(content).map((text, index) => (
        <TextSection key={index} title="Reference" text={text} />
      ))}
    </>
  );
}

function showingChats(view: ModeView<"score">): ModeView<"score"> {
  return {
    ...view,
    Findings,
    Answers,
    Repeat: JudgedChat,
    shows: ["input", "steps", ...(view.shows ?? [])],
    labelling: { ...view.labelling, question: "Did the assistant do well enough?", Answers: Chat },
  };
}

export const conversationView: ModeView<"score"> = {
  ...showingChats(pointwiseView),
  withRubric: showingChats(rubricView),
};
