import { MODES } from "../modes/modes";
import type { Outcome } from "../runs/verdict";
import { formatScore } from "../runs/wording";
import type { Scale } from "../scale";
import type { JudgingSettings } from "../suite/settings";

export interface ShownScores {
  shownScore: number | null;
  shownCriteria: Record<string, number>;
}

/** False where a row's verdict is a winner or a place. */
export function showsScores({ mode }: JudgingSettings): boolean {
  return MODES[mode].verdictKind === "score";
}

/** A row's scores as the panel shows them: 9, and not 0.8888888888888888. */
export function shownScores(outcome: Outcome, settings: JudgingSettings): ShownScores {
  if (outcome.status !== "scored" || !showsScores(settings)) {
    return { shownScore: null, shownCriteria: {} };
  }
  const { score, criteria } = outcome.verdict;
  const parts = settings.criteria.flatMap(({ name, scale }) => {
    const own = Object.hasOwn(criteria, name) ? criteria[name] : undefined;
    return own ? [[name, onScale(own.score, scale)] as const] : [];
  });
  return { shownScore: onScale(score, settings.scale), shownCriteria: Object.fromEntries(parts) };
}

function onScale(score: number, scale: Scale): number {
  if (scale.binary) return score;
  return scale.share ? Math.round(score * 100) : Number(formatScore(score, scale));
}
