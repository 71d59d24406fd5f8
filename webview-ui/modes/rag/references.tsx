import type { VNode } from "preact";
import { plural, type RagFindings, type ReferenceStatement } from "../../../src/protocol/results";
import { Disclosure } from "../../components/disclosure";
import { Section } from "../../components/section";
import { RowText } from "../../text/row-text";
import { Evidence } from "./evidence";

function Statements({ statements }: { statements: ReferenceStatement[] }): VNode {
  return (
    <ul class="evidence-list">
      {statements.map((statement, index) => (
        <Evidence
          key={index}
          holds={statement.covered}
          verdict={statement.covered ? "Covered" : "Not covered by the contexts"}
          finding={statement}
        />
      ))}
    </ul>
  );
}

function Reference(props: {
  title: string;
  text: string;
  statements?: ReferenceStatement[];
}): VNode {
  const { title, text, statements = [] } = props;
  const covered = statements.filter((statement) => statement.covered);
  const missed = statements.filter((statement) => !statement.covered);
  const count = statements.length > 0 && (
    <span class="muted">
      {covered.length} of {plural(statements.length, "statement")} covered
    </span>
  );
  return (
    <Section title={title} aside={count}>
      <RowText text={text} />
      {missed.length > 0 && <Statements statements={missed} />}
      {covered.length > 0 && (
        <Disclosure title={plural(covered.length, "covered statement")}>
          <Statements statements={covered} />
        </Disclosure>
      )}
    </Section>
  );
}

/** Of several references, only the one that recall was taken from has its statements. */
export function References({
  texts,
  findings,
}: {
  texts: string[];
  findings?: RagFindings;
}): VNode {
  return (
    <>
      {texts.map((text, index) => (
        <Reference
          key={index}
          title={texts.length === 1 ? "Reference" : `Reference ${index + 1}`}
          text={text}
          statements={findings?.reference === index + 1 ? findings.statements : undefined}
        />
      ))}
    </>
  );
}
