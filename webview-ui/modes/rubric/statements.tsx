import type { VNode } from "preact";
import type { Judgment, StatementFinding } from "../../../src/protocol/results";
import { RowBadge } from "../../components/badge";
import { Section } from "../../components/section";

export function MetBadge({ met }: { met: boolean }): VNode {
  if (met) return <RowBadge icon="check" tone="good" text="Met" />;
  return <RowBadge icon="close" tone="bad" text="Not met" />;
}

function describeVotes({ yes, no }: StatementFinding["votes"]): string {
  return `${yes} yes, ${no} no${yes === no ? ": a tie fails" : ""}`;
}

function Statement(props: { statement: StatementFinding; judgments: Judgment[] }): VNode {
  const { id, text, met, votes, reason } = props.statement;
  const dissent = props.judgments
    .map(({ criteria }) => criteria[id])
    .find((answer) => answer?.score === Number(!met));
  return (
    <li>
      <div class="statement-heading">
        <p dir="auto">
          <strong>{text}</strong>
        </p>
        <MetBadge met={met} />
      </div>
      <p dir="auto">{reason}</p>
      {dissent && (
        <p dir="auto">
          <span class="muted">A vote for {met ? "no" : "yes"}:</span> {dissent.reason}
        </p>
      )}
      <div class="statement-facts">
        <span class="ellipsis">{id}</span>
        {props.judgments.length > 1 && <span class="number">{describeVotes(votes)}</span>}
      </div>
    </li>
  );
}

/** A row's rubric, with what was not met first. */
export function Statements(props: {
  statements: StatementFinding[];
  judgments: Judgment[];
}): VNode {
  const met = props.statements.filter((statement) => statement.met);
  const unmet = props.statements.filter((statement) => !statement.met);
  const count = (
    <span class="muted">
      {met.length} of {props.statements.length} met
    </span>
  );
  return (
    <Section title="Statements" aside={count}>
      <ul class="reasons statements">
        {[...unmet, ...met].map((statement) => (
          <Statement key={statement.id} statement={statement} judgments={props.judgments} />
        ))}
      </ul>
    </Section>
  );
}
