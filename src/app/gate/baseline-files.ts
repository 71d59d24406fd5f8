// Where baselines are kept, and which of a suite's variants each one belongs to.

import { existsSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { UserError } from "../../core/errors";
import { type Baseline, parseBaseline } from "../../core/gate/baseline-file";
import { digest } from "../../core/hash";
import type { Suite } from "../../core/suite/schema";
import { describeTarget, isModel, type Variant } from "../../core/targets/variant";
import { readIfThere, SUITE_ENDING, suitePathFor } from "../plan/suite-files";
import { type LoadedVariant, loadVariants, type SuitePlace } from "../plan/variants";
import { ownPromptOf } from "../prompts/own-prompt";

/** `NAME.baseline.json`, beside the suite if there is one, as a dataset may have several. */
export function baselinePathFor(datasetPath: string, suitePath?: string): string {
  return (suitePath ?? suitePathFor(datasetPath)).replace(SUITE_ENDING, ".baseline.json");
}

/** Undefined if there is none. Throws a `UserError` for one that is damaged. */
export async function readBaseline(path: string): Promise<Baseline | undefined> {
  const text = await readIfThere(path);
  return text === undefined ? undefined : parseBaseline(text, basename(path));
}

/** Without this, deleting the baseline leaves a gate that passes on its checks and floors. */
export async function requireBaseline(path: string): Promise<void> {
  if (await readBaseline(path)) return;
  throw new UserError(
    `There is no ${basename(path)}, which --require-baseline needs. ` +
      "Restore it from git, or write it with judgelens baseline.",
  );
}

export type VariantName = Omit<Variant, "fingerprint">;

export interface BaselinePlace {
  baselinePath: string;
  /** What a new baseline says of its variant. Absent where the dataset holds the outputs. */
  variantKey?: string;
}

/**
 * One variant has `usual`, the suite's own baseline, and each other has a file beside it. That one
 * is the variant that wrote it, or else the first with no file, as after a change of model.
 * `listed` are all the suite's variants, of which flags may have chosen only some.
 */
export async function baselinePlaces(
  usual: string,
  planned: VariantName[],
  listed: VariantName[],
): Promise<(variant: VariantName) => BaselinePlace> {
  const keyOf = (variant: VariantName): string => variantKey(variant, dirname(usual));
  const ownPath = (variant: VariantName): string => variantBaselinePath(usual, variant);
  // A damaged file is reported when it is used, and can still be replaced.
  const writer = (await readBaseline(usual).catch(() => undefined))?.variant;
  const homeless = planned.filter((variant) => !existsSync(ownPath(variant)));
  const owner = [...planned, ...listed].some((variant) => keyOf(variant) === writer)
    ? homeless.find((variant) => keyOf(variant) === writer)
    : homeless[0];
  return (variant) => ({
    baselinePath: variant === owner ? usual : ownPath(variant),
    variantKey: keyOf(variant),
  });
}

/** For a variant that does not have `usual`, the suite's own baseline. */
export function variantBaselinePath(usual: string, variant: VariantName): string {
  const ending = `${slugOf(variant)}-${variantKey(variant, dirname(usual))}.baseline.json`;
  return usual.replace(/baseline\.json$/, ending);
}

/** The suite's own variants, whatever flags choose. None if it cannot run without those flags. */
export async function listedVariants(
  suite: Suite | undefined,
  place: SuitePlace,
  datasetPath?: string,
): Promise<LoadedVariant[]> {
  const own = await ownPromptOf(datasetPath, place);
  return loadVariants({ suite }, place, typeof own === "object" ? own : undefined).catch(
    (error: unknown) => {
      if (error instanceof UserError) return [];
      throw error;
    },
  );
}

/** Unlike the variant's name, it stays as other variants come and go. */
export function variantKey(
  { prompt, target, targetName, targetOfPrompt }: VariantName,
  folder: string,
): string {
  const path = prompt && relative(folder, prompt.path).replaceAll(sep, "/");
  // To change the model that a prompt names is to edit the prompt.
  const ofTarget = targetOfPrompt ? undefined : (targetName ?? describeTarget(target));
  return digest(JSON.stringify([path, ofTarget, ...(prompt?.part ? [prompt.part] : [])]), 8);
}

/** For people to tell the files apart. A program's command or address stays out of it. */
function slugOf({ prompt, target, targetName, targetOfPrompt }: VariantName): string {
  const ofTarget = targetName ?? (isModel(target) ? target.model.replace(/^.*?:/, "") : "program");
  const words = `${prompt?.part ?? basename(prompt?.path ?? "").split(".")[0] ?? ""} ${targetOfPrompt ? "" : ofTarget}`;
  return (words.toLowerCase().match(/[a-z\d]+/g) ?? ["variant"]).join("-").slice(0, 60);
}
