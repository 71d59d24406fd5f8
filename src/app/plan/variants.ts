import { basename, dirname, resolve } from "node:path";
import { modelVersion } from "../../core/custom/versions";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { canonicalJson } from "../../core/json";
import { EXAMPLE_MODEL } from "../../core/models/example-models";
import type { Template } from "../../core/prompts/template";
import { mergedSuite, type SuiteLayers } from "../../core/suite/resolve";
import { withAddress } from "../../core/suite/resolve-judges";
import type { TargetEntry, TargetMap } from "../../core/suite/target-keys";
import {
  describeTarget,
  isModel,
  type TargetOptions,
  type TargetSpec,
  type Variant,
} from "../../core/targets/variant";
import { type LoadedPrompt, loadPrompt, type PromptSource } from "../prompts/load-prompt";
import { rootAround } from "../workspace/paths";
import { readTargetFiles, type TargetFiles } from "./target-files";

/** Where a suite's files are found. */
export interface SuitePlace extends PromptSource {
  suitePath?: string;
}

/** A subject, ready to run. Its prompt's path is absolute. */
export interface LoadedVariant extends Variant {
  template?: Template;
  /** What its prompt asks for that will not be done. */
  notices?: string[];
  /** Where its program runs. */
  folder: string;
  /** What its program depends on, if the suite says. */
  files?: TargetFiles;
  /** Where whole chats are played to it, what their rows ask for. */
  chats?: { mostTurns: number; simulated: boolean };
}

interface NamedTarget {
  name: string | undefined;
  target: TargetSpec;
}

/** Each prompt with each target; none where the dataset holds the outputs. */
export async function loadVariants(
  layers: SuiteLayers,
  place: SuitePlace,
  ownPrompt?: string,
): Promise<LoadedVariant[]> {
  const { suite, overrides } = layers;
  const folder = resolve(place.suitePath === undefined ? "." : dirname(place.suitePath));
  const paths = [overrides?.prompt ?? suite?.prompt ?? ownPrompt ?? []].flat();
  const entries = [overrides?.target ?? suite?.target ?? []].flat();
  if (paths.length === 0 && entries.length === 0) return [];
  const prompts = await Promise.all(
    paths.map((path) =>
      // A path that the user typed may lie anywhere.
      overrides?.prompt || place.suitePath === undefined
        ? loadPrompt(resolve(path), { ...place, root: overrides?.prompt ? undefined : place.root })
        : loadPrompt(resolve(folder, path), { ...place, root: place.root ?? rootAround(folder) }),
    ),
  );

  const names = paths.map((path) => basename(path));
  const promptNames = new Set(names).size === names.length ? names : paths;
  const variants: LoadedVariant[] = [];
  for (const [index, prompt] of orNone(prompts).entries()) {
    const targets = orNone(entries).map((entry): NamedTarget => ({
      name: typeof entry === "object" ? entry.name : undefined,
      target: targetFor(entry, prompt, layers, entries.length > 1),
    }));
    for (const named of targets) {
      const { name, target } = named;
      const files = await filesOf(target, folder);
      const differences = [
        ...(prompts.length > 1 ? [promptNames[index]] : []),
        ...(entries.length > 1 ? [name ?? describeTarget(target)] : []),
      ];
      const made = isModel(target)
        ? { ...target, version: modelVersion(target.model) }
        : { ...target, files: files?.fingerprint, concurrency: undefined };
      const options = isModel(target) ? targetOptions(layers) : undefined;
      variants.push({
        variant: differences.join(" with ") || undefined,
        prompt: prompt && { path: prompt.path, text: prompt.text, includes: prompt.includes },
        template: prompt?.template,
        notices: prompt?.notices,
        target,
        options,
        targetName: name,
        twins: name === undefined ? undefined : twinsOf(named, targets),
        targetOfPrompt: entries.length === 0 || undefined,
        folder,
        files,
        fingerprint: digest(
          canonicalJson([prompt?.fingerprint, made, ...(options ? [options] : [])]),
        ),
      });
    }
  }
  requireDistinct(variants);
  return variants;
}

export function targetOptions(layers: SuiteLayers): TargetOptions | undefined {
  const { tools, toolResults, maxSteps, keepThinking } = mergedSuite(layers);
  const options = { tools, toolResults, maxSteps, keepThinking };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

function twinsOf(one: NamedTarget, all: NamedTarget[]): Variant["twins"] {
  const twins = all.filter(
    (other) => other !== one && describeTarget(other.target) === describeTarget(one.target),
  );
  if (twins.length === 0) return "none";
  return twins.some(({ name }) => name === undefined) ? "unnamed" : "named";
}

function orNone<Item>(items: Item[]): (Item | undefined)[] {
  return items.length > 0 ? items : [undefined];
}

async function filesOf(target: TargetSpec, folder: string): Promise<TargetFiles | undefined> {
  if (isModel(target) || !target.files) return undefined;
  return readTargetFiles(
    target.files.map((path) => resolve(folder, path)),
    folder,
  );
}

/** Two variants of one name would share a line of history. */
function requireDistinct(variants: Variant[]): void {
  const names = variants.map(({ variant }) => variant);
  const repeated = names.find((name, index) => names.indexOf(name) < index);
  if (repeated === undefined) return;
  throw new UserError(
    `Two of the prompts or targets are called ${repeated}. Remove one, ` +
      "or give each target a name of its own, as in { name: cold, model: … }.",
  );
}

function targetFor(
  entry: TargetEntry | undefined,
  prompt: LoadedPrompt | undefined,
  layers: SuiteLayers,
  oneOfSeveral: boolean,
): TargetSpec {
  const named = entry ?? prompt?.template.model;
  if (named === undefined) {
    throw new UserError(
      `${basename(prompt?.path ?? "")} needs a model to answer it. ` +
        `Name one in the suite, as in target: ${EXAMPLE_MODEL}, or add --target.`,
    );
  }
  const { name, model, files, version, ...rest }: Omit<TargetMap, "params"> =
    typeof named === "string" ? { model: named } : named;
  if (model === undefined) {
    return {
      ...rest,
      files: files === undefined ? undefined : [files].flat(),
      version: version?.toString(),
    };
  }

  const spec = withAddress({ ...rest, model }, layers);
  const [provider = ""] = model.split(":");
  const typed =
    !oneOfSeveral || provider === "openai-compatible" ? layers.targetBaseUrl : undefined;
  const params = { ...prompt?.template.params?.(provider), ...spec.params };
  return {
    ...spec,
    baseUrl: typed ?? spec.baseUrl,
    params: Object.keys(params).length > 0 ? params : undefined,
  };
}
