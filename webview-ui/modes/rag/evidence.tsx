import type { ComponentChildren, VNode } from "preact";
import { Button } from "../../components/button";
import { Icon } from "../../components/icon";

export function contextElementId(id: number): string {
  return `rag-context-${id}`;
}

function showContext(id: number): void {
  const element = document.getElementById(contextElementId(id));
  element?.scrollIntoView({ block: "nearest" });
  element?.focus({ preventScroll: true });
}

interface EvidenceProps {
  holds: boolean;
  /** The verdict, in words. */
  verdict: string;
  finding: { text: string; reason: string; contexts: number[] };
  number?: number;
  children?: ComponentChildren;
}

/** A claim or a statement, with its verdict and links to the contexts that it cites. */
export function Evidence({ holds, verdict, finding, number, children }: EvidenceProps): VNode {
  return (
    <li class="evidence">
      <Icon name={holds ? "check" : "close"} tone={holds ? "good" : "bad"} />
      <div>
        <p dir="auto">
          {number !== undefined && <span class="muted">{number}. </span>}
          {finding.text}
        </p>
        <p class="evidence-verdict">
          <strong>{verdict}</strong>
          {finding.contexts.map((id) => (
            <Button key={id} title="Show this context" onClick={() => showContext(id)}>
              Context {id}
            </Button>
          ))}
          {children}
        </p>
        <p class="muted" dir="auto">
          {finding.reason}
        </p>
      </div>
    </li>
  );
}
