import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { usePanel } from "../panel-context";
import { CheckResults } from "./check-results";
import { Reasons } from "./reasons";
import { OutcomeNotices } from "./row-notices";
import { Steps } from "./steps";
import { TextSection } from "./text-section";
import { Thinking } from "./thinking";
import { AssessmentTitle } from "./verdict-sections";

function Output({ content }: Pick<RowRecord, "content" | "outcome">): VNode {
  return (
    <>
      <Steps noun="step" steps={content.steps} />
      <Thinking text={content.thinking} />
      <TextSection title="Output" text={content.output} />
    </>
  );
}

export function Repeats({ repeats }: Required<Pick<RowRecord, "repeats">>): VNode {
  const { Repeat = Output } = usePanel().mode;
  return (
    <Section title="All outputs" aside={<span class="muted">the worst is shown above</span>}>
      {repeats.map(({ content, outcome, checks }, index) => {
        const name = `Output ${index + 1}`;
        const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
        const title = verdict ? (
          <AssessmentTitle title={name} assessment={verdict} />
        ) : (
          `${name}: no score`
        );
        return (
          <Disclosure key={index} title={title}>
            <OutcomeNotices outcome={outcome} />
            {checks?.some(({ pass }) => !pass) && <CheckResults checks={checks} />}
            {verdict && <Reasons assessment={verdict} />}
            <Repeat content={content} outcome={outcome} />
          </Disclosure>
        );
      })}
    </Section>
  );
}
