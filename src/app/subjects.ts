import { basename, dirname, resolve } from "node:path";
import { UserError } from "../core/errors";
import { digest } from "../core/hash";
import { canonicalJson } from "../core/json";
import type { SuiteLayers } from "../core/suite/resolve";
import { withAddress } from "../core/suite/resolve-judges";
import type { TargetEntry } from "../core/suite/target-keys";
import { describeTarget, isModel, type Subject, type TargetSpec } from "../core/targets/subject";
import type { Template } from "../core/templates/template";
import { loadPrompt, type LoadedPrompt, type PromptSource } from "./load-prompt";

/** Where a suite's files are found. */
export interface SuitePlace extends PromptSource {
  suitePath?: string;
}

/** A subject, ready to run. Its prompt's path is absolute. */
export interface LoadedSubject extends Subject {
  template?: Template;
  /** Where its program runs. */
  folder: string;
}

/** Each prompt with each target; none where the dataset holds the outputs. */
export async function loadSubjects(
  layers: SuiteLayers,
  place: SuitePlace,
): Promise<LoadedSubject[]> {
  const { suite, overrides } = layers;
  const folder = resolve(place.suitePath === undefined ? "." : dirname(place.suitePath));
  const paths = [overrides?.prompt ?? suite?.prompt ?? []].flat();
  const entries = [overrides?.target ?? suite?.target ?? []].flat();
  if (paths.length === 0 && entries.length === 0) return [];
  const prompts = await Promise.all(
    paths.map((path) =>
      // A path that the user typed may lie anywhere.
      overrides?.prompt
        ? loadPrompt(resolve(path), { ...place, root: undefined })
        : loadPrompt(resolve(folder, path), place),
    ),
  );

  return orNone(prompts).flatMap((prompt) =>
    orNone(entries).map((entry) => {
      const target = targetFor(entry, prompt, layers);
      const differences = [
        ...(prompt && prompts.length > 1 ? [basename(prompt.path)] : []),
        ...(entries.length > 1 ? [describeTarget(target)] : []),
      ];
      return {
        variant: differences.join(" with ") || undefined,
        prompt: prompt && { path: prompt.path, text: prompt.text },
        template: prompt?.template,
        target,
        folder,
        fingerprint: digest(canonicalJson([prompt?.text, target])),
      };
    }),
  );
}

function orNone<Item>(items: Item[]): (Item | undefined)[] {
  return items.length > 0 ? items : [undefined];
}

function targetFor(
  entry: TargetEntry | undefined,
  prompt: LoadedPrompt | undefined,
  layers: SuiteLayers,
): TargetSpec {
  const named = entry ?? prompt?.template.model;
  if (named === undefined) {
    throw new UserError(
      `${basename(prompt?.path ?? "")} needs a model to answer it. ` +
        "Name one in the suite, as in target: openai:gpt-5-mini, or add --target.",
    );
  }
  if (typeof named !== "string" && !isModel(named)) return named;
  const spec = withAddress(named, layers);
  const params = { ...prompt?.template.params?.(spec.model.split(":")[0] ?? ""), ...spec.params };
  return { ...spec, params: Object.keys(params).length > 0 ? params : undefined };
}
