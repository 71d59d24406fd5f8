import type { VNode } from "preact";
import type { ShownTeaching } from "../../src/protocol/teaching";
import { Icon } from "../components/icon";
import { VERDICT_LOOKS } from "../summary/headline";

type Finding = Pick<ShownTeaching, "verdict" | "headline" | "stale">;

/** Whether a changed judge agrees with more labels. */
export function VerdictLine({ verdict, headline, stale }: Finding): VNode {
  const look = stale
    ? { name: "history", tone: "muted" as const }
    : verdict && VERDICT_LOOKS[verdict];
  return (
    <p class={verdict ? "lead with-icon" : "with-icon"} role="status">
      {look && <Icon {...look} />}
      {stale ? `Stale: was ${headline}` : headline}
    </p>
  );
}
