import type { VNode } from "preact";
import { type Criterion, isRequired } from "../../src/protocol/results";
import { Section } from "../components/section";
import { TextSection } from "../detail/text-section";
import { usePanel } from "../panel-context";

/** What the judge was told to look for, as the run stored it. */
export function Guidance(): VNode {
  const { settings, mode } = usePanel();
  const { criteria, judgePrompt, purpose, instructions } = settings;
  const isWeighted = new Set(criteria.map(({ weight }) => weight)).size > 1;
  // A rubric's criteria are its statements, which stand with the row's own.
  const isListed = criteria.length > 0 && !mode.labelling.Standard;
  return (
    <>
      <TextSection title="What the assistant is for" text={purpose} />
      <TextSection title="The judge's prompt" text={judgePrompt} />
      {isListed && (
        <Section title="The judge's criteria">
          <ul class="queue-criteria">
            {criteria.map((criterion) => (
              <CriterionItem key={criterion.name} criterion={criterion} isWeighted={isWeighted} />
            ))}
          </ul>
        </Section>
      )}
      <TextSection title="The judge's instructions" text={instructions} />
    </>
  );
}

function CriterionItem(props: { criterion: Criterion; isWeighted: boolean }): VNode {
  const { name, description, scale, weight, levels = {} } = props.criterion;
  const own = usePanel().settings.scale;
  const facts = [
    scale.binary && "pass or fail",
    !scale.binary &&
      (scale.min !== own.min || scale.max !== own.max) &&
      `${scale.min} to ${scale.max}`,
    props.isWeighted && !isRequired(props.criterion) && `weight ${weight}`,
  ].filter(Boolean);
  return (
    <li>
      <strong>{name}</strong>
      {facts.length > 0 && <span class="muted"> ({facts.join(", ")})</span>}: {description}
      {Object.entries(levels)
        .sort(([low], [high]) => Number(low) - Number(high))
        .map(([score, meaning]) => (
          <div key={score} class="muted">
            {score}: {meaning}
          </div>
        ))}
    </li>
  );
}
