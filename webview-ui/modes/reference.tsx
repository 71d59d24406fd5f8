import type { VNode } from "preact";
import { referencesOf, type RowRecord } from "../../src/protocol/results";
import { Icon } from "../components/icon";
import { Section } from "../components/section";
import { OutputAndReferences } from "../detail/output-and-references";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

interface GapsProps {
  title: string;
  icon: string;
  items: string[] | null;
}

function Gaps({ title, icon, items }: GapsProps): VNode {
  if (!items?.length) {
    return (
      <Section title={title}>
        <p class="muted">{items ? "The judge found none." : "The judge gave no list."}</p>
      </Section>
    );
  }
  return (
    <Section title={title} aside={<span class="muted">{items.length}</span>}>
      <ul class="gaps">
        {items.map((item) => (
          <li key={item}>
            <Icon name={icon} tone="warning" />
            <p dir="auto">{item}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Answers({ record }: { record: RowRecord }): VNode {
  const { content } = record;
  const findings = findingsIn(record, "reference");
  return (
    <>
      <OutputAndReferences content={content} />
      {findings && referencesOf(content).length > 0 && (
        <div class="text-pair">
          <Gaps title="Missing information" icon="diff-removed" items={findings.missing} />
          <Gaps title="Unsupported claims" icon="question" items={findings.unsupported} />
        </div>
      )}
    </>
  );
}

export const referenceView: ModeView<"score"> = { ...pointwiseView, Answers };
