import type { VNode } from "preact";
import type { JudgingSettings, RowSummary } from "../../src/protocol/results";
import { Icon } from "../components/icon";
import type { Badge } from "../modes/mode-view";
import { MODE_VIEWS } from "../modes/mode-views";

const UNSCORED: Record<Exclude<RowSummary["status"], "scored">, Badge> = {
  error: { icon: "error", tone: "bad", text: "Error" },
  "not-applicable": { icon: "circle-slash", tone: "muted", text: "N/A" },
  skipped: { icon: "debug-step-over", tone: "muted", text: "Skipped" },
};

export function badgeOf(row: RowSummary, settings: JudgingSettings): Badge {
  const { status, score, pass, winner, place } = row;
  if (status !== "scored") return UNSCORED[status];
  if (score === null || pass === null) return UNSCORED.error;
  return MODE_VIEWS[settings.mode].badge({ score, pass, winner, place }, settings);
}

export function RowBadge({ icon, tone, text, meaning }: Badge): VNode {
  return (
    <span class="badge">
      <Icon name={icon} tone={tone} label={meaning} />
      <strong>{text}</strong>
    </span>
  );
}
