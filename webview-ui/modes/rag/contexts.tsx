import type { VNode } from "preact";
import type { ContextFinding } from "../../../src/protocol/results";
import { Icon } from "../../components/icon";
import { Section } from "../../components/section";
import { RowText } from "../../text/row-text";
import { contextElementId } from "./evidence";

function Context(props: { id: number; text: string; finding?: ContextFinding }): VNode {
  const { id, text, finding } = props;
  return (
    <li id={contextElementId(id)} class="context" tabIndex={-1}>
      <p class="evidence-verdict">
        <strong>Context {id}</strong>
        {finding && (
          <span class="badge">
            <Icon
              name={finding.relevant ? "check" : "circle-slash"}
              tone={finding.relevant ? "good" : "muted"}
            />
            {finding.relevant ? "Relevant" : "Not relevant"}
          </span>
        )}
      </p>
      <RowText text={text} />
      {finding && (
        <p class="muted" dir="auto">
          {finding.reason}
        </p>
      )}
    </li>
  );
}

export function Contexts(props: { texts: string[]; findings?: ContextFinding[] }): VNode {
  const { texts, findings } = props;
  const relevant = findings?.filter((finding) => finding.relevant).length;
  const count = findings && (
    <span class="muted">
      {relevant} of {texts.length} relevant, in rank order
    </span>
  );
  return (
    <Section title="Contexts" aside={count}>
      {texts.length === 0 ? (
        <p class="muted">None was retrieved.</p>
      ) : (
        <ul class="evidence-list">
          {texts.map((text, index) => (
            <Context key={index} id={index + 1} text={text} finding={findings?.[index]} />
          ))}
        </ul>
      )}
    </Section>
  );
}
