import { dirname, resolve } from "node:path";
import { readCheck } from "../../core/checks/read-check";
import { changedScript } from "../../core/custom/versions";
import { UserError } from "../../core/errors";
import { MODES } from "../../core/modes/modes";
import type { Outdated } from "../../core/runs/drift";
import type { RunHeader } from "../../core/runs/run";
import { resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import { targetFilesOf } from "../../core/suite/target-files";
import { stillHolds } from "../images/image-reader";
import { judgeFilesOf } from "../plan/judge-files";
import { fingerprintOf } from "../plan/plan";
import { readScripts, scriptFolder, type ScriptHashes, withScripts } from "../plan/scripts";
import { readIfThere, type ReadText } from "../plan/suite-files";
import { type LoadedVariant, loadVariants, type SuitePlace } from "../plan/variants";
import { ownPromptOf, type OwnPrompts } from "../prompts/own-prompt";

export interface SuiteNow {
  layers: SuiteLayers;
  place: SuitePlace;
}

interface Freshness {
  (run: RunHeader, root: string): Outdated | undefined;
  /** The names of the variants that the suites have now. */
  variants: Set<string>;
}

/**
 * Reads a dataset's suites and their prompts as they are now, and gives the test of whether any of
 * them would make a run again as it is. The first suite is the one that the dataset is evaluated with.
 * `sources` gains the path of each file that the answer depends on, even one that is missing.
 */
export async function freshnessOf(
  datasetPath: string | undefined,
  suites: [SuiteNow, ...SuiteNow[]],
  sources = new Set<string>(),
): Promise<Freshness> {
  const ownPrompt = await ownPromptOf(datasetPath, watched(suites[0].place, sources));
  if (datasetPath !== undefined && ownPrompt === undefined) sources.delete(datasetPath);
  const versions = await Promise.all(suites.map((suite) => variantsOf(suite, sources, ownPrompt)));
  for (const { layers, place } of suites)
    for (const path of judgeFilesOf(layers.suite, place.suitePath)) sources.add(path);
  const scripts = new Map<SuiteNow, ScriptHashes | undefined>();
  for (const suite of suites) scripts.set(suite, await scriptsOf(suite, sources));
  const whatChanged = (run: RunHeader, root: string): Outdated | undefined => {
    const made = run.subject?.fingerprint;
    const path = run.subject?.prompt && resolve(root, run.subject.prompt.path);
    // Another prompt may hold the text that this run's prompt had.
    const hasItsFile = ({ prompt }: LoadedVariant): boolean =>
      prompt?.path === path && prompt?.part === run.subject?.prompt?.part;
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
    if (!makers.some((one) => judgesAlike(one.layers, scripts.get(one), run))) {
      const [script] = makers.flatMap((one) => editedScript(scripts.get(one), run) ?? []);
      return script === undefined ? "judge" : `script ${script}`;
    }
    const images = Object.entries(run.imageFiles ?? {});
    for (const [name] of images) sources.add(resolve(root, name));
    return images.every(([name, url]) => stillHolds(resolve(root, name), url))
      ? undefined
      : "image";
  };
  const names = versions.flatMap((own) => own?.flatMap(({ variant }) => variant ?? []) ?? []);
  return Object.assign(whatChanged, { variants: new Set(names) });
}

/** Undefined if a prompt or a target cannot be read, which no run's was. */
async function variantsOf(
  { layers, place }: SuiteNow,
  sources: Set<string>,
  ownPrompt?: OwnPrompts,
): Promise<LoadedVariant[] | undefined> {
  for (const path of targetFilesOf(layers.suite ?? {}))
    sources.add(resolve(dirname(place.suitePath ?? "."), path));
  try {
    return await loadVariants(layers, watched(place, sources), ownPrompt);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Undefined if a script cannot be read, which no run's was. */
async function scriptsOf(
  { layers, place }: SuiteNow,
  sources: Set<string>,
): Promise<ScriptHashes | undefined> {
  const folder = scriptFolder(layers, place.suitePath);
  const checks = layers.suite?.checks?.map(readCheck) ?? [];
  for (const check of checks)
    if (check.type === "script") sources.add(resolve(folder, check.code.file));
  try {
    return await readScripts(checks, folder);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

function editedScript(
  scripts: ScriptHashes | undefined,
  { settings }: RunHeader,
): string | undefined {
  return scripts && changedScript(settings.custom, withScripts(settings, scripts).custom);
}

/** The same place, which notes each file that is read from it. */
function watched(place: SuitePlace, sources: Set<string>): SuitePlace {
  const readText: ReadText = (path) => {
    sources.add(path);
    return (place.readText ?? readIfThere)(path);
  };
  return { ...place, readText };
}

/** Whether a run made now would judge as that one did. What nothing names is taken as unchanged. */
function judgesAlike(
  { suite, defaultJudge }: SuiteLayers,
  scripts: ScriptHashes | undefined,
  run: RunHeader,
): boolean {
  if (!scripts) return false;
  const layers = { suite, defaultJudge: defaultJudge ?? run.settings.judge };
  try {
    const mode = MODES[suite?.mode ?? run.settings.mode];
    // An empty rubric stands for the rows' own.
    const { settings } = resolveSettings(layers, mode, run.settings.rubric?.length === 0);
    const { juryWeights } = run.settings;
    return fingerprintOf({ ...withScripts(settings, scripts), juryWeights }) === run.fingerprint;
  } catch (error) {
    // The run's own settings resolved, so these are others.
    if (error instanceof UserError) return false;
    throw error;
  }
}
