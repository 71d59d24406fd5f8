import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import { Icon } from "../components/icon";
import { Section } from "../components/section";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

interface GapsProps {
  title: string;
  icon: string;
  items: string[] | null;
}

function Gaps({ title, icon, items }: GapsProps): VNode | null {
  if (!items?.length) return null;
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

function Findings({ record }: { record: RowRecord }): VNode | null {
  const findings = findingsIn(record, "reference");
  if (!findings) return null;
  return (
    <>
      <Gaps title="Missing information" icon="diff-removed" items={findings.missing} />
      <Gaps title="Unsupported claims" icon="question" items={findings.unsupported} />
    </>
  );
}

export const referenceView: ModeView<"score"> = { ...pointwiseView, Findings };
