import { describeProviders } from "../../app";
import { OFFLINE } from "../../core/models/model";
import { PRESET_CRITERIA } from "../../core/suite/presets";
import { ITEM, type Step } from "./cursor-path";

const MODELS = Object.fromEntries(
  describeProviders()
    .filter(({ name }) => name !== OFFLINE)
    .map(({ name, title, exampleModel = "" }) => [`${name}:${exampleModel}`, title]),
);

const JUDGES = {
  ...MODELS,
  [OFFLINE]: "A heuristic, not a model. For trying JudgeLens without a key.",
};

const USUAL_VALUES: Record<string, Record<string, string>> = {
  judge: JUDGES,
  "judge/model": JUDGES,
  "fallback/*": MODELS,
  "fallback/*/model": MODELS,
  "criteria/*": PRESET_CRITERIA,
  "criteria/*/name": PRESET_CRITERIA,
};

/** Values worth offering, with their descriptions, where the schema allows any text. */
export function usualValues(path: Step[]): Record<string, string> {
  return USUAL_VALUES[path.map((step) => (step === ITEM ? "*" : step)).join("/")] ?? {};
}
