import type { VNode } from "preact";
import type { ShownComparison } from "../../src/protocol/comparison";
import { formatCount, plural } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Section } from "../components/section";

export function UnpairedRows({ unpaired }: ShownComparison): VNode | null {
  if (unpaired.length === 0) return null;
  return (
    <Section title="Not paired">
      {unpaired.map(({ why, count, rows }) => (
        <Disclosure key={why} title={`${plural(count, "row")} ${why}`}>
          <ul>
            {rows.map(({ id, line, preview, message }) => (
              <li key={id} class="ellipsis" title={message ?? preview}>
                <span class="muted">line {line}</span> {preview || id}{" "}
                <span class="muted">{message}</span>
              </li>
            ))}
          </ul>
          {count > rows.length && <p class="muted">And {formatCount(count - rows.length)} more.</p>}
        </Disclosure>
      ))}
    </Section>
  );
}
