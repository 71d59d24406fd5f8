import { statSync } from "node:fs";
import { UserError } from "../../core/errors";
import { floorMistake, floorNames } from "../../core/gate/rules";
import { MODES } from "../../core/modes/modes";
import { resolveSettings } from "../../core/suite/resolve";
import { needsNoJudge } from "../../core/suite/resolve-judges";
import type { Suite, SuiteMistake } from "../../core/suite/schema";
import type { JudgingSettings } from "../../core/suite/settings";
import { fileSource } from "../datasets/sources";
import { planRuns } from "../plan/plan";
import { datasetOfSuite } from "../plan/suite-files";
import { ownPromptOf } from "../prompts/own-prompt";
import { nearest, type OpenSuite } from "./named-files";

/** A larger dataset takes too long to read at each pause in typing. */
const MOST_BYTES_READ = 1_000_000;

/**
 * The settings that a gate would have. The rows decide the mode, and so the criteria: where they
 * cannot be read, these are the settings of every mode that the suite allows.
 */
async function possibleSettings(given: Suite, open: OpenSuite): Promise<JudgingSettings[]> {
  const layersOf = (suite: Suite): Parameters<typeof resolveSettings>[0] => ({
    suite,
    defaultJudge: needsNoJudge(suite) ? undefined : open.defaultJudge,
  });
  let suite = given;
  try {
    const path = datasetOfSuite(open.suitePath, suite);
    const own = await ownPromptOf(path, open);
    if (typeof own === "object") suite = await own.suite(suite);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) <= MOST_BYTES_READ) {
      const source = { ...fileSource(path), root: open.root };
      const plans = await planRuns({ ...layersOf(suite), source }, open);
      return plans.map(({ settings }) => settings);
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  const modes = suite.mode ? [MODES[suite.mode]] : Object.values(MODES);
  return modes.map((mode) => resolveSettings(layersOf(suite), mode).settings);
}

function namesIn(all: JudgingSettings[]): string[] {
  return [...new Set(all.flatMap(floorNames))];
}

export async function possibleFloors(suite: Suite, open: OpenSuite): Promise<string[]> {
  return namesIn(await possibleSettings(suite, open));
}

/** The floors that the gate would refuse, whichever settings it turns out to have. */
export async function floorMistakes(suite: Suite, open: OpenSuite): Promise<SuiteMistake[]> {
  const { gate = {} } = suite;
  const floors = Object.keys(gate.floors ?? {});
  if (floors.length === 0) return [];
  const all = await possibleSettings(suite, open);
  const names = namesIn(all);
  return floors.flatMap((name): SuiteMistake[] => {
    const path = ["gate", "floors", name];
    if (!names.includes(name)) {
      const replacement = nearest(name, names);
      const cure = replacement
        ? `Did you mean ${replacement}?`
        : `The names are ${names.join(", ")}.`;
      const message = `is not a metric or a criterion of this suite. ${cure}`;
      return [{ path, message, replacement, unknownKey: true }];
    }
    const [message, ...others] = all
      .filter((settings) => floorNames(settings).includes(name))
      .map((settings) => floorMistake(name, gate, settings));
    return message === undefined || others.includes(undefined) ? [] : [{ path, message }];
  });
}
