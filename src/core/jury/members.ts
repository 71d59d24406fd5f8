import type { ModelSpec } from "../models/model";

interface Judges {
  judge: ModelSpec;
  jury?: ModelSpec[];
}

/** It stands where a judge's name would, in histories, baselines and reports. */
export function juryName(members: ModelSpec[]): string {
  return `jury of ${members.map(({ model }) => model).join(", ")}`;
}

/** The models that are called for a verdict: the jury's members, or else the judge. */
export function membersOf({ judge, jury }: Judges): ModelSpec[] {
  return jury ?? [judge];
}

/** The model whose server `baseUrl` names. */
export function addressedJudge({ judge, jury = [] }: Judges): ModelSpec {
  return jury.find(({ model }) => model.startsWith("openai-compatible:")) ?? jury[0] ?? judge;
}

/** Whether any of the layers says who judges. */
export function namesJudge(
  ...layers: ({ judge?: unknown; jury?: unknown } | undefined)[]
): boolean {
  return layers.some((layer) => (layer?.judge ?? layer?.jury) !== undefined);
}
