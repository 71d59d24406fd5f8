import { type ModelSpec, OFFLINE } from "../models/model";
import type { SuiteLayers } from "./resolve";
import type { JudgingSettings } from "./settings";

export function resolveJudges(layers: SuiteLayers): Pick<JudgingSettings, "judge" | "fallback"> {
  const { suite, overrides } = layers;
  const maxTokens = overrides?.maxTokens ?? suite?.maxTokens;
  const judge = { ...resolveJudge(layers), maxTokens };
  const fallback = (overrides?.fallback ?? suite?.fallback ?? []).map((entry) => {
    const spec = typeof entry === "string" ? { model: entry } : entry;
    const common = overrides?.baseUrl ?? suite?.baseUrl;
    const baseUrl = spec.baseUrl ?? (providerOf(spec) === "openai-compatible" ? common : undefined);
    return { ...spec, baseUrl, maxTokens };
  });
  return { judge, fallback: judge.model === OFFLINE ? [] : fallback };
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
