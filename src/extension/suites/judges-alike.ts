import { fingerprintOf } from "../../app";
import { UserError } from "../../core/errors";
import { MODES } from "../../core/modes/modes";
import type { RunHeader } from "../../core/runs/run";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";

/** Whether a run made now would judge as that one did. What nothing names is taken as unchanged. */
export function judgesAlike({ suite, defaultJudge }: SuiteLayers, run: RunHeader): boolean {
  const layers = { suite, defaultJudge: defaultJudge ?? run.settings.judge };
  try {
    const { settings } = resolveSettings(layers, MODES[suite?.mode ?? run.settings.mode]);
    return fingerprintOf(settings) === run.fingerprint;
  } catch (error) {
    // The run's own settings resolved, so these are others.
    if (error instanceof UserError) return false;
    throw error;
  }
}
