import type { SuiteHints } from "../judging/mode";
import { NO_JUDGE } from "../models/model";
import type { SuiteLayers } from "./resolve";
import { resolveJudges } from "./resolve-judges";
import type { JudgingSettings } from "./settings";

/** What must be known of a suite before the dataset is read. */
export function suiteHints(layers: SuiteLayers): SuiteHints {
  const { suite, overrides } = layers;
  return {
    mode: overrides?.mode ?? suite?.mode,
    rubric: overrides?.rubric ?? suite?.rubric,
    ranking: overrides?.ranking ?? suite?.ranking,
    unjudged: resolveJudges(layers).judge.model === NO_JUDGE,
  };
}

export function hintsIn({ mode, rubric, ranking, judge }: JudgingSettings): SuiteHints {
  return { mode, rubric, ranking, unjudged: judge.model === NO_JUDGE };
}
