import type { VNode } from "preact";
import type { Judgment, RowRecord, StatementFinding } from "../../../src/protocol/results";
import { RowBadge } from "../../components/badge";
import { Disclosure } from "../../components/disclosure";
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
      {props.judgments.length > 1 && <p class="statement-votes">{describeVotes(votes)}</p>}
    </li>
  );
}

/** More met statements than this are folded away, so that the answer stays in view. */
const FEW_MET = 3;

/** A row's rubric, with what was not met first. */
export function Statements(props: {
  statements: StatementFinding[] | undefined;
  record: RowRecord;
}): VNode | null {
  const {
    statements = [],
    record: { outcome },
  } = props;
  if (outcome.status !== "scored" || statements.length === 0) return null;
  const met = statements.filter((statement) => statement.met);
  const unmet = statements.filter((statement) => !statement.met);
  const folded = met.length > FEW_MET;
  const list = (listed: StatementFinding[]): VNode => (
    <ul class="reasons statements">
      {listed.map((statement) => (
        <Statement key={statement.id} statement={statement} judgments={outcome.verdict.judgments} />
      ))}
    </ul>
  );
  const count = (
    <span class="muted">
      {met.length} of {statements.length} met
    </span>
  );
  return (
    <Section title="Statements" aside={count}>
      {list(folded ? unmet : [...unmet, ...met])}
      {folded && <Disclosure title={`${met.length} met`}>{list(met)}</Disclosure>}
    </Section>
  );
}
