import type { VNode } from "preact";
import { referencesOf } from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { Inputs } from "../detail/inputs";
import { Steps } from "../detail/steps";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";

/** What the judge was shown, and nothing that it said. */
export function BlindRow(row: RowToLabel): VNode {
  const { Answers, Standard } = usePanel().mode.labelling;
  const { content } = row;
  return (
    <>
      <Inputs input={content.input} contexts={content.contexts} />
      <Steps noun="step" remark="as taken" steps={content.steps} />
      <Steps noun="step" remark="as expected" steps={content.expected_steps} />
      <Answers {...row} />
      {referencesOf(content).map((text, index) => (
        <TextSection key={index} title="Reference" text={text} />
      ))}
      {Standard && <Standard {...row} />}
    </>
  );
}
