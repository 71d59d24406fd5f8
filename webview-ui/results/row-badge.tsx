import type { JudgingSettings, RowSummary } from "../../src/protocol/results";
import type { Badge } from "../components/badge";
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
