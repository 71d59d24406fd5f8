// The settings by which an author makes the judge their own. Each is absent unless the suite sets it.

import { levelsOn } from "../judging/anchors";
import type { Mode } from "../judging/mode";
import type { CommonSettings, Criterion } from "../judging/settings";
import { findPreset } from "./presets";
import { REVISED_PRESETS } from "./revised-presets";
import type { Suite } from "./schema";

type OwnJudge = Pick<
  CommonSettings,
  "promptVersion" | "judgePrompt" | "purpose" | "language" | "guidelines" | "examples"
>;

/** A preset in its place would hold answers to a standard that the author's prompt does not have. */
const OVERALL = {
  name: "overall",
  description: "How good is the answer by the standard of the author's own prompt?",
};

export function ownJudgeSettings(suite: Suite): OwnJudge {
  const { purpose, language, loaded } = suite;
  const guidelines = loaded?.taught?.guidelines?.map(({ text }) => text) ?? [];
  const examples = [...(suite.examples ?? []), ...(loaded?.taught?.examples ?? [])];
  return {
    ...(isRevised(suite) && { promptVersion: 2 }),
    ...(loaded?.judgePrompt && { judgePrompt: loaded.judgePrompt }),
    ...(purpose && { purpose }),
    ...(language && { language }),
    ...(guidelines.length > 0 && { guidelines }),
    ...(examples.length > 0 && { examples }),
  };
}

/** No suite with a prompt of its own is older than the revised prompts. */
function isRevised({ promptVersion, judgePrompt }: Suite): boolean {
  return promptVersion === undefined ? judgePrompt !== undefined : promptVersion === 2;
}

/** For a suite that names no criteria. */
export function defaultCriteria(suite: Suite, { criteria }: Mode): NonNullable<Suite["criteria"]> {
  return suite.judgePrompt && criteria.kind === "grades" ? [OVERALL] : criteria.defaults;
}

/** A preset's revised wording, where the suite asks for it. The author's own levels stay. */
export function revisedPreset(criterion: Criterion, suite: Suite, mode: Mode): Criterion {
  const preset = findPreset(criterion.name, mode.criteria.revised, REVISED_PRESETS);
  if (!preset || !isRevised(suite)) return criterion;
  return {
    ...criterion,
    description: preset.description ?? criterion.description,
    levels: criterion.levels ?? levelsOn(criterion.scale, preset.anchors),
  };
}
