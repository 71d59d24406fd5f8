import { NO_JUDGE } from "../models/model";
import { DEFAULT_MODE, MODES, type SuiteHints } from "../modes/modes";
import { mergedSuite, type SuiteLayers } from "./resolve";
import { resolveJudges } from "./resolve-judges";
import type { JudgingSettings } from "./settings";

/** What must be known of a suite before the dataset is read. */
export function suiteHints(layers: SuiteLayers): SuiteHints {
  const suite = mergedSuite(layers);
  const own = Object.values(MODES).flatMap((mode) =>
    Object.entries(mode.suite?.settings(suite) ?? {}),
  );
  const unjudged = resolveJudges(layers).judge.model === NO_JUDGE;
  const { classify } = suite;
  // The right class is read as a reference, which must not choose a mode.
  const ofClassifier = classify && { classify, mode: suite.mode ?? DEFAULT_MODE.name };
  return { mode: suite.mode, ...Object.fromEntries(own), unjudged, ...ofClassifier };
}

export function hintsIn(settings: JudgingSettings): SuiteHints {
  return { ...settings, unjudged: settings.judge.model === NO_JUDGE };
}
