import type { Warning } from "../../runs/verdict";
import { textLength } from "../../text";

export function verbosityWarning(winner: string, loser: string): Warning | undefined {
  const winnerLength = textLength(winner);
  const loserLength = textLength(loser);
  if (winnerLength === 0 || winnerLength < 2 * loserLength) return undefined;
  const gap =
    loserLength === 0
      ? "The other answer is empty"
      : `The winner is ${(winnerLength / loserLength).toFixed(1)} times as long as the other answer`;
  return { code: "verbosity", message: `${gap}. Judges tend to favour length.` };
}
