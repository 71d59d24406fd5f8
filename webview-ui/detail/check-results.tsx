import type { VNode } from "preact";
import { type CheckResult, formatCount } from "../../src/protocol/results";
import { Disclosure } from "../components/disclosure";
import { Icon } from "../components/icon";
import { Section } from "../components/section";

/** More passes than this are folded away, so that the answer stays in view. */
const FEW_PASSES = 4;

function CheckList({ checks }: { checks: CheckResult[] }): VNode {
  return (
    <ul class="check-results">
      {checks.map(({ name, pass, reason, score, output }, index) => (
        <li key={index}>
          {pass ? (
            <Icon name="check" tone="good" label="Passed" />
          ) : (
            <Icon name="close" tone="bad" label="Failed" />
          )}
          <p>
            {output !== undefined && <span class="muted">{output}: </span>}
            {pass ? name : <strong>{name}</strong>}
            {score !== undefined && <span class="muted"> · score {Number(score.toFixed(3))}</span>}
            {reason && <span class="check-reason">{reason}</span>}
          </p>
        </li>
      ))}
    </ul>
  );
}

/** A row's checks, the failed ones first. */
export function CheckResults({ checks }: { checks: CheckResult[] }): VNode {
  const failed = checks.filter(({ pass }) => !pass);
  const passed = checks.filter(({ pass }) => pass);
  const folded = passed.length > FEW_PASSES;
  const count = (
    <span class="muted">
      {formatCount(passed.length)} of {formatCount(checks.length)} passed
    </span>
  );
  return (
    <Section title="Checks" aside={count}>
      <CheckList checks={folded ? failed : [...failed, ...passed]} />
      {folded && (
        <Disclosure title={`${formatCount(passed.length)} passed`}>
          <CheckList checks={passed} />
        </Disclosure>
      )}
    </Section>
  );
}
