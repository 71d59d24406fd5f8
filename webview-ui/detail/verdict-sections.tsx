import type { VNode } from "preact";
import type { Assessment, Judgment, Verdict } from "../../src/protocol/results";
import { RowBadge } from "../components/badge";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";
import { usePanel } from "../panel-context";
import { Reasons } from "./reasons";

const ORDER_TITLES = { ab: "A shown first", ba: "B shown first" };

function titleOf({ sample, order }: Judgment, samples: number): string {
  const parts = [samples > 1 && `Sample ${sample + 1}`, order && ORDER_TITLES[order]];
  return parts.filter(Boolean).join(", ");
}

export function AssessmentTitle(props: { title: string; assessment: Assessment }): VNode {
  const { settings, mode } = usePanel();
  return (
    <>
      <span class="ellipsis">{props.title}</span>
      <RowBadge {...mode.badge(props.assessment, settings)} />
    </>
  );
}

export function Judgments({ verdict: { samples, judgments } }: { verdict: Verdict }): VNode | null {
  const { settings, mode } = usePanel();
  const { requested, scores, spread } = samples;
  if (judgments.length < 2 && requested < 2) return null;
  const count = requested > 1 && (
    <span class="muted">
      {scores.length} of {requested} scored
    </span>
  );
  return (
    <Section title={requested > 1 ? "Samples" : "Both orders"} aside={count}>
      {spread !== null && <p class="muted">{mode.describeSamples(scores, spread, settings)}</p>}
      {judgments.map((judgment) => {
        const title = titleOf(judgment, requested);
        return (
          <Disclosure key={title} title={<AssessmentTitle title={title} assessment={judgment} />}>
            <Reasons assessment={judgment} />
          </Disclosure>
        );
      })}
    </Section>
  );
}

export function VerdictReasons({ verdict }: { verdict: Verdict }): VNode | null {
  const { shows = [] } = usePanel().mode;
  if (verdict.judges.length === 0 || shows.includes("reasons")) return null;
  if (Object.keys(verdict.criteria).length === 0 && !verdict.feedback) return null;
  const source = verdict.samples.scores.length > 1 && (
    <span class="muted">from the sample nearest the verdict</span>
  );
  return (
    <Section title="Reasons" aside={source}>
      <Reasons assessment={verdict} />
    </Section>
  );
}
