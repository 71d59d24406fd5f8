import type { RowVersion } from "../compare/comparison";
import { chatText } from "../modes/conversation/turns";
import type { RowRecord } from "../runs/run";
import { reasonOf } from "./row";

/** Undefined for a row that has no score. */
export function versionOf(
  record: Pick<RowRecord, "content" | "outcome" | "checks">,
): RowVersion | undefined {
  const { content, outcome } = record;
  if (outcome.status !== "scored") return undefined;
  const { score, pass, criteria, place, winner } = outcome.verdict;
  const ranked = place && content.outputs?.[place.candidate];
  const chat = content.chat && chatText(content);
  const output = ranked ?? chat ?? (winner ? content.output_b : content.output) ?? "";
  return { output, score, pass, reason: reasonOf(record), criteria };
}
