import type { VNode } from "preact";
import type { CheckResult } from "../../src/protocol/results";

export function CheckResults({ checks }: { checks: CheckResult[] }): VNode {
  return <p>{checks.map(({ name }) => name).join(", ")}</p>;
}
