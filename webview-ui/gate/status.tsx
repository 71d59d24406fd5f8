import type { VNode } from "preact";
import { STATUS_TITLES, type StageStatus } from "../../src/protocol/gate";
import { Icon, type Tone } from "../components/icon";

export const LOOKS: Record<StageStatus, { name: string; tone: Tone }> = {
  passed: { name: "pass", tone: "good" },
  failed: { name: "error", tone: "bad" },
  inconclusive: { name: "question", tone: "warning" },
  skipped: { name: "circle-slash", tone: "muted" },
};

export function Status({ status }: { status: StageStatus }): VNode {
  return (
    <span class="badge">
      <Icon {...LOOKS[status]} />
      {STATUS_TITLES[status]}
    </span>
  );
}
