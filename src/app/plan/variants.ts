import { basename, dirname, resolve } from "node:path";
import { modelVersion } from "../../core/custom/versions";
import { UserError } from "../../core/errors";
import { digest } from "../../core/hash";
import { canonicalJson } from "../../core/json";
import { EXAMPLE_MODEL } from "../../core/models/example-models";
import type { ModelSpec } from "../../core/models/model";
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
import type { OwnPrompts } from "../prompts/own-prompt";
import { rootAround } from "../workspace/paths";
import type { ProjectTarget } from "./promptfoo";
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

interface NamedTarget extends Partial<Pick<ProjectTarget, "steps" | "fingerprint">> {
  name: string | undefined;
  target: TargetSpec;
}

type NamedPrompt = LoadedPrompt & { name: string };

/** Each prompt with each target; none where the dataset holds the outputs. */
export async function loadVariants(
  layers: SuiteLayers,
  place: SuitePlace,
  own?: OwnPrompts,
): Promise<LoadedVariant[]> {
  const { suite, overrides } = layers;
  const project = typeof own === "object" ? own : undefined;
  const folder = resolve(place.suitePath === undefined ? "." : dirname(place.suitePath));
  const named = overrides?.target ?? suite?.target;
  const providers = named === undefined ? await project?.providers() : undefined;
  const entries = providers ?? [named ?? []].flat();
  if (entries.length === 0 && (await project?.holdsAllOutputs())) return [];
  const prompts = await loadPrompts(layers, place, folder, own);
  if (prompts.length === 0 && entries.length === 0) return [];

  async function targetsFor(prompt: LoadedPrompt | undefined): Promise<NamedTarget[]> {
    const targets: NamedTarget[] = [];
    const oneOfSeveral = entries.length > 1;
    for (const entry of orNone<(typeof entries)[number]>(entries)) {
      const isProvider = typeof entry === "object" && "id" in entry;
      const provider = isProvider ? entry : await project?.providerCalled(entry);
      const made = provider && (await project?.target(provider, prompt));
      if (made) {
        const { target } = made;
        targets.push({
          ...made,
          target: isModel(target) ? placed(target, prompt, layers, oneOfSeveral) : target,
        });
      } else if (!provider && !isProvider) {
        const name = typeof entry === "object" ? entry.name : undefined;
        targets.push({ name, target: targetFor(entry, prompt, layers, oneOfSeveral) });
      }
    }
    return providers ? toldApart(targets) : targets;
  }

  const variants: LoadedVariant[] = [];
  for (const prompt of orNone(prompts)) {
    const targets = await targetsFor(prompt);
    for (const named of targets) {
      const { name, target, steps, fingerprint } = named;
      const files = await filesOf(target, folder);
      const differences = [
        ...(prompts.length > 1 ? [prompt?.name] : []),
        ...(entries.length > 1 ? [name ?? describeTarget(target)] : []),
      ];
      const made = isModel(target)
        ? { ...target, version: modelVersion(target.model) }
        : { ...target, files: files?.fingerprint, concurrency: undefined };
      const options = isModel(target) ? targetOptions(layers) : undefined;
      variants.push({
        variant: differences.join(" with ") || undefined,
        prompt: prompt && {
          path: prompt.path,
          ...(prompt.part && { part: prompt.part }),
          text: prompt.text,
          includes: prompt.includes,
        },
        template: prompt?.template,
        notices: prompt?.notices,
        target,
        options,
        steps,
        targetName: name,
        twins: name === undefined ? undefined : twinsOf(named, targets),
        targetOfPrompt: entries.length === 0 || undefined,
        folder: (steps && project?.folder) ?? folder,
        files,
        fingerprint: digest(
          canonicalJson([prompt?.fingerprint, made, ...[options ?? [], fingerprint ?? []].flat()]),
        ),
      });
    }
  }
  if (variants.length === 0) {
    throw new UserError(
      "No provider answers any prompt. Check the labels under each provider's prompts.",
    );
  }
  requireDistinct(variants);
  return variants;
}

async function loadPrompts(
  { suite, overrides }: SuiteLayers,
  place: SuitePlace,
  folder: string,
  own: OwnPrompts | undefined,
): Promise<NamedPrompt[]> {
  const project = typeof own === "object" ? own : undefined;
  const named = overrides?.prompt ?? suite?.prompt;
  if (project && named === undefined) return project.prompts();
  const paths = [named ?? (typeof own === "string" ? own : [])].flat();
  const names = paths.map((path) => basename(path));
  const areDistinct = new Set(names).size === names.length;
  // A flag may choose among a config's prompts, or stand in for those that cannot be read.
  const listed = (overrides?.prompt && (await project?.prompts().catch(() => []))) || [];
  const lists = paths.map(async (path): Promise<NamedPrompt[]> => {
    const chosen = listed.filter((one) => one.name === path || one.path === resolve(path));
    if (chosen.length > 0) return chosen;
    // A path that the user typed may lie anywhere.
    const prompt = await (overrides?.prompt || place.suitePath === undefined
      ? loadPrompt(resolve(path), { ...place, root: overrides?.prompt ? undefined : place.root })
      : loadPrompt(resolve(folder, path), { ...place, root: place.root ?? rootAround(folder) }));
    return [{ ...prompt, name: areDistinct ? basename(path) : path }];
  });
  return (await Promise.all(lists)).flat();
}

/** A config may list one model twice, with other settings and no labels. */
function toldApart(targets: NamedTarget[]): NamedTarget[] {
  const names = targets.map(({ name, target }) => name ?? describeTarget(target));
  return targets.map((one, index) => {
    const earlier = names.slice(0, index).filter((name) => name === names[index]).length;
    return earlier === 0 ? one : { ...one, name: `${names[index]} (${earlier + 1})` };
  });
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

  return placed({ ...rest, model }, prompt, layers, oneOfSeveral);
}

/** With the address that a flag gives, and the prompt's settings. */
function placed(
  given: ModelSpec,
  prompt: LoadedPrompt | undefined,
  layers: SuiteLayers,
  oneOfSeveral: boolean,
): ModelSpec {
  const spec = withAddress(given, layers);
  const [provider = ""] = spec.model.split(":");
  const typed =
    !oneOfSeveral || provider === "openai-compatible" ? layers.targetBaseUrl : undefined;
  const params = { ...prompt?.template.params?.(provider), ...spec.params };
  return {
    ...spec,
    baseUrl: typed ?? spec.baseUrl,
    params: Object.keys(params).length > 0 ? params : undefined,
  };
}
