import { resolve } from "node:path";
import { UserError } from "../../core/errors";
import { MODES } from "../../core/modes/modes";
import { promptFormatOf } from "../../core/prompts/prompt-format";
import type { Outdated } from "../../core/runs/drift";
import type { RunHeader } from "../../core/runs/run";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import { fingerprintOf } from "../plan/plan";
import { type LoadedVariant, loadVariants, type SuitePlace } from "../plan/variants";

export interface SuiteNow {
  layers: SuiteLayers;
  place: SuitePlace;
}

/**
 * Reads a dataset's suites and their prompts as they are now, and gives the test of whether any of
 * them would make a run again as it is. The first suite is the one that the dataset is evaluated with.
 */
export async function freshnessOf(
  datasetPath: string | undefined,
  suites: [SuiteNow, ...SuiteNow[]],
): Promise<(run: RunHeader, root: string) => Outdated | undefined> {
  const ownPrompt =
    datasetPath && promptFormatOf(datasetPath) === "prompt-yml" ? datasetPath : undefined;
  const versions = await Promise.all(suites.map((suite) => variantsOf(suite, ownPrompt)));
  return (run, root) => {
    const made = run.subject?.fingerprint;
    const path = run.subject?.prompt && resolve(root, run.subject.prompt.path);
    // Another prompt may hold the text that this run's prompt had.
    const hasItsFile = ({ prompt }: LoadedVariant): boolean => prompt?.path === path;
    const isKept = versions.some((own) => own?.some(hasItsFile));
    const makesIt = (one: LoadedVariant): boolean =>
      one.fingerprint === made && (!isKept || hasItsFile(one));
    // The command's flags can give a run a prompt and a target that no suite has.
    const isBeyondSuites = made
      ? versions.every((own) => own?.length === 0)
      : versions[0]?.length === 0;
    const makers = isBeyondSuites
      ? [suites[0]]
      : suites.filter((_, place) => versions[place]?.some(makesIt));
    if (makers.length === 0) return "prompt";
    return makers.some(({ layers }) => judgesAlike(layers, run)) ? undefined : "judge";
  };
}

/** Undefined if a prompt or a target cannot be read, which no run's was. */
async function variantsOf(
  { layers, place }: SuiteNow,
  ownPrompt?: string,
): Promise<LoadedVariant[] | undefined> {
  try {
    return await loadVariants(layers, place, ownPrompt);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Whether a run made now would judge as that one did. What nothing names is taken as unchanged. */
function judgesAlike({ suite, defaultJudge }: SuiteLayers, run: RunHeader): boolean {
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
