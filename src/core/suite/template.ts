import { stringify } from "yaml";
import type { ModelSpec } from "../models/model";
import { MODES } from "../modes/modes";
import { PRESET_CRITERIA } from "./presets";
import { SUITE_VERSION } from "./schema";
import type { ModeName } from "./settings";

interface TemplateValues {
  /** The dataset's file name. */
  dataset: string;
  mode: ModeName;
  judge?: ModelSpec;
}

/** A suite that judges as the dataset would be judged without one, with hints for going on. */
export function suiteTemplate({ dataset, mode, judge }: TemplateValues): string {
  const head = {
    version: SUITE_VERSION,
    dataset,
    mode,
    judge: judge?.model,
    baseUrl: judge?.baseUrl,
  };
  const presets = Object.keys(PRESET_CRITERIA);
  return `${stringify(head)}${judge ? "" : "# judge: openai:gpt-5-mini\n"}
# Presets: ${presets.slice(0, 5).join(", ")},
# ${presets.slice(5).join(", ")}. Any other name is a criterion of your own.
${stringify({ criteria: MODES[mode].defaultCriteria })}  # - name: empathy
  #   description: Does the answer acknowledge how the reader feels?
  #   weight: 2

# instructions: What the judge should know about your task.
# samples: 3
`;
}
