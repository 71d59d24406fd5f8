import type { VNode } from "preact";
import { type ShownStatus, STATUS_TITLES } from "../../src/protocol/gate";
import { Icon, type Tone } from "../components/icon";

export const LOOKS: Record<ShownStatus, { name: string; tone: Tone }> = {
  passed: { name: "pass", tone: "good" },
  failed: { name: "error", tone: "bad" },
  inconclusive: { name: "question", tone: "warning" },
  noise: { name: "pass", tone: "good" },
  skipped: { name: "circle-slash", tone: "muted" },
};

export function Status({ status }: { status: ShownStatus }): VNode {
  return (
    <span class="badge">
      <Icon {...LOOKS[status]} />
      {STATUS_TITLES[status]}
    </span>
  );
}
