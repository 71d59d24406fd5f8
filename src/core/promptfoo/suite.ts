// What a config says that a suite would say: the judge, the embeddings and the pace.

import { canonicalJson } from "../json";
import { PROMPTFOO_EMBEDDINGS } from "../models/example-models";
import { type ModelSpec, NO_JUDGE } from "../models/model";
import { rubric } from "../modes/rubric/mode";
import { SCALE_WITHOUT_JUDGE } from "../suite/resolve";
import type { Suite } from "../suite/schema";
import { type Config, ConfigError, type Entry, SECRET_NAME } from "./config";
import { type Addresses, KEY_NOT_USED } from "./environment";
import { modelOf, providerIn } from "./providers";
import { readTests } from "./tests";

const NEEDS_JUDGE =
  "This test has a graded assertion, and no judge is named. Add --judge PROVIDER:MODEL, or defaultTest.options.provider.";

export interface ConfigSuite {
  suite: Suite;
  /** Why the config's own model cannot serve. It stops a run unless another is named. */
  faults: Partial<Record<"judge" | "embeddings", ConfigError>>;
  /** What stops a run that has no judge, where a test has a graded assertion. */
  unjudged: ConfigError | undefined;
}

/** `own` is the suite beside the config, which wins. */
export async function suiteOf(
  config: Config,
  addresses: Addresses,
  own: Suite = {},
): Promise<ConfigSuite> {
  const { root } = config;
  const { records, graders } = await readTests(config);
  const [options, flags] = [root.at("evaluateOptions"), root.at("commandLineOptions")];
  const count = (name: string, most: number): number | undefined => {
    const entry = options.at(name).isGiven ? options.at(name) : flags.at(name);
    const value = entry.number();
    if (value === undefined || (Number.isInteger(value) && value >= 1 && value <= most))
      return value;
    throw entry.error(`"${name}" must be a whole number from 1 to ${most}.`);
  };
  const chooser = flags.keys.find((key) =>
    /^(filter|prompt|providers|tests|var|assertions|modelOutputs)/.test(key),
  );
  if (chooser)
    flags.refuse({
      [chooser]: "Remove it, and write the tests, prompts and providers that are to run.",
    });
  if (options.at("delay").value)
    options.at("delay").notice("delay is not used. Calls slow down when the server asks.");
  const key = root.at("env").keys.find((name) => SECRET_NAME.test(name));
  if (key) root.at("env").at(key).notice(KEY_NOT_USED);

  const faults: ConfigSuite["faults"] = {};
  async function modelFor(role: keyof typeof faults, named: Entry[]): Promise<Suite["judge"]> {
    try {
      return (await soleModel(named, addresses)) as Suite["judge"];
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      faults[role] = error;
      return undefined;
    }
  }
  const judges = graders.graded.map((entry) =>
    flags.at("grader").isGiven ? flags.at("grader") : ofKind(entry, "text"),
  );
  const embedders = graders.similar.map((entry) => {
    const named = ofKind(entry, "embedding");
    if (!named.isGiven) return entry.with(PROMPTFOO_EMBEDDINGS);
    // Whoever names a grader has not chosen to send the outputs to another provider.
    return /embed/.test(providerIn(named).id) ? named : entry.with(undefined);
  });
  const [graded] = judges;
  const suite: Suite = {
    concurrency: count("maxConcurrency", 1000),
    repeats: config.hasPrompts ? count("repeat", 100) : undefined,
    judge: await modelFor("judge", judges),
    embeddings: await modelFor("embeddings", embedders),
  };
  const asserts = records.some(({ test }) => test.assertions.length > 0 || test.fault);
  const isGuided = (own.criteria ?? own.instructions ?? own.judgePrompt ?? own.mode) !== undefined;
  if (judges.length > 0 || (asserts && !isGuided)) suite.mode = rubric.name;
  if (asserts && judges.length === 0 && !isGuided && !own.rubric) suite.judge = NO_JUDGE;
  // A test scores 1 or 0, with or without a judge, so that the mean is the pass rate.
  if (asserts && !isGuided) suite.scale = SCALE_WITHOUT_JUDGE;
  // With no assertions at all, the user's own judge scores the outputs, and none is asked for.
  if (!asserts && config.hasPrompts) suite.checks = [];
  const given = Object.entries(suite).filter(([, value]) => value !== undefined);
  const unjudged = graded?.error(NEEDS_JUDGE);
  return { suite: { ...Object.fromEntries(given), ...own }, faults, unjudged };
}

/** A grader may be a map with a provider for each kind of work. */
function ofKind(entry: Entry, kind: "text" | "embedding"): Entry {
  const isByKind = entry.keys.some((key) =>
    /^(text|embedding|classification|moderation)$/.test(key),
  );
  return isByKind ? entry.at(kind) : entry;
}

/** Where some assertions name a model, it serves the others too. */
async function soleModel(entries: Entry[], addresses: Addresses): Promise<ModelSpec | undefined> {
  const distinct = new Map(
    entries.filter(({ isGiven }) => isGiven).map((entry) => [canonicalJson(entry.value), entry]),
  );
  let sole: ModelSpec | undefined;
  for (const entry of distinct.values()) {
    const [loaded = entry] = await entry.loaded();
    const model = await modelOf(providerIn(loaded), addresses);
    if (sole && canonicalJson(sole) !== canonicalJson(model)) {
      throw entry.error(
        `A run has one model for each kind of assertion, and this is a second beside ${sole.model}. Use one for all, or add --judge or --embeddings.`,
      );
    }
    sole = model;
  }
  return sole;
}
