import type { VNode } from "preact";
import { referencesOf } from "../../src/protocol/results";
import type { RowToLabel } from "../../src/protocol/trust";
import { Inputs } from "../detail/inputs";
import { Steps } from "../detail/steps";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";

function Answers({ content, candidate }: RowToLabel): VNode {
  const { mode } = usePanel().settings;
  if (mode === "pairwise") {
    // A word diff paints A red and B green, which would sway the label.
    return (
      <div class="text-pair">
        <TextSection title="Answer A" text={content.output_a} />
        <TextSection title="Answer B" text={content.output_b} />
      </div>
    );
  }
  if (mode !== "ranking") return <TextSection title="Output" text={content.output} />;
  return (
    <>
      {Object.entries(content.outputs ?? {}).map(([name, text]) => (
        <TextSection key={name} title={name === candidate ? "Candidate" : "Rival"} text={text} />
      ))}
    </>
  );
}

/** What the judge was shown, and nothing that it said. */
export function BlindRow(row: RowToLabel): VNode {
  const { settings } = usePanel();
  const { content } = row;
  const statements = [...(settings.rubric ?? []), ...(content.rubric ?? [])];
  return (
    <>
      <Inputs input={content.input} contexts={content.contexts} />
      <Steps noun="step" remark="as taken" steps={content.steps} />
      <Steps noun="step" remark="as expected" steps={content.expected_steps} />
      <Answers {...row} />
      {referencesOf(content).map((text, index) => (
        <TextSection key={index} title="Reference" text={text} />
      ))}
      {settings.mode === "rubric" && (
        <TextSection title="Rubric" text={statements.map(({ text }) => `• ${text}`).join("\n")} />
      )}
    </>
  );
}
