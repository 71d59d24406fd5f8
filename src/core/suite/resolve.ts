import { type ModelSpec, OFFLINE } from "../models/model";
import type { Mode } from "../modes/mode";
import { normalise } from "../scale";
import { presetDescription } from "./presets";
import type { Suite } from "./schema";
import type { CallSettings, Criterion, JudgingSettings, Scale } from "./settings";

export const DEFAULT_SCALE: Scale = { min: 1, max: 10 };

/** 7 on the default scale. */
const DEFAULT_PASS_MARK = 2 / 3;

type CriterionEntry = NonNullable<Suite["criteria"]>[number];

export interface SuiteLayers {
  suite?: Suite;
  /** Wins over the suite. */
  overrides?: Suite;
  /** Judges when neither of them names a judge. */
  defaultJudge?: ModelSpec;
}

export function resolveSettings(
  layers: SuiteLayers,
  mode: Mode,
): { settings: JudgingSettings; calls: CallSettings } {
  const given = Object.entries(layers.overrides ?? {}).filter(([, value]) => value !== undefined);
  const suite: Suite = { ...layers.suite, ...Object.fromEntries(given) };
  const scale = suite.scale ?? DEFAULT_SCALE;
  const entries = suite.criteria ?? mode.defaultCriteria;
  return {
    settings: {
      judge: { ...resolveJudge(layers), maxTokens: suite.maxTokens },
      mode: mode.name,
      criteria: entries.map((entry) => toCriterion(entry, layers.suite?.criteria ?? [], scale)),
      scale,
      passMark: suite.passMark === undefined ? DEFAULT_PASS_MARK : normalise(suite.passMark, scale),
      instructions: suite.instructions,
      samples: suite.samples ?? 1,
      bothOrders: suite.bothOrders ?? true,
      tieMargin: suite.tieMargin ?? 0.06,
    },
    calls: {
      concurrency: suite.concurrency ?? 16,
      retries: suite.retries ?? 4,
      timeoutSeconds: suite.timeoutSeconds ?? 120,
    },
  };
}

function toSpec(judge: string | ModelSpec | undefined): ModelSpec | undefined {
  return typeof judge === "string" ? { model: judge } : judge;
}

function providerOf({ model }: ModelSpec): string | undefined {
  return model.split(":")[0];
}

function resolveJudge({ suite, overrides, defaultJudge }: SuiteLayers): ModelSpec {
  const ofSuite = toSpec(suite?.judge);
  const named = toSpec(overrides?.judge) ?? ofSuite;
  const judge = named ?? defaultJudge ?? { model: OFFLINE };
  if (judge.model === OFFLINE) return { model: OFFLINE };

  // The suite's address and key variable are for its own provider, and for no other.
  const sameProvider = !ofSuite || providerOf(ofSuite) === providerOf(judge);
  const suiteAddress = sameProvider ? (ofSuite?.baseUrl ?? suite?.baseUrl) : undefined;
  const ownAddress = named?.baseUrl ?? suiteAddress;
  const defaultAddress =
    defaultJudge && providerOf(defaultJudge) === providerOf(judge)
      ? defaultJudge.baseUrl
      : undefined;
  return {
    model: judge.model,
    baseUrl: overrides?.baseUrl ?? ownAddress ?? defaultAddress,
    apiKeyEnv: judge.apiKeyEnv ?? (sameProvider ? ofSuite?.apiKeyEnv : undefined),
    params: judge.params ?? (judge.model === ofSuite?.model ? ofSuite.params : undefined),
  };
}

/** A bare name, as a flag gives it, still gets the suite's definition of that criterion. */
function toCriterion(entry: CriterionEntry, defined: CriterionEntry[], scale: Scale): Criterion {
  const definitions = defined.filter((other) => typeof other !== "string");
  const criterion =
    typeof entry === "string"
      ? (definitions.find(({ name }) => name === entry) ?? { name: entry })
      : entry;
  const { name } = criterion;
  return {
    name,
    description:
      criterion.description ??
      presetDescription(name) ??
      `How well does the answer do on "${name}", in the usual sense of those words?`,
    scale: criterion.scale ?? scale,
    weight: criterion.weight ?? 1,
    levels: criterion.levels,
  };
}
