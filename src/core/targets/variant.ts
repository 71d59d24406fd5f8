import type { ModelSpec } from "../models/model";
import type { ProviderSteps } from "../promptfoo/test";

/** The author's own program or service. Its outputs are cached only with `files` or `version`. */
export interface ProgramSpec {
  command?: string | string[];
  url?: string;
  /** It gives the prompt back. */
  echo?: true;
  /** The command is given its input as arguments, and not on standard input. */
  takesArguments?: true;
  apiKeyEnv?: string;
  keyHeader?: string;
  /** Its answers hold their own `usage` and `cost`. */
  reportsUsage?: boolean;
  /** From the suite. */
  files?: string[];
  version?: string;
  concurrency?: number;
}

export type TargetSpec = ModelSpec | ProgramSpec;

export const MOST_STEPS = 100;
export const MOST_TURNS = 100;

/** The suite's keys that say how a model's replies become an output. */
export interface TargetOptions {
  tools?: unknown[];
  toolResults?: unknown;
  maxSteps?: number;
  keepThinking?: boolean;
}

export interface PromptFile {
  /** In a journal, from the folder that holds the store. */
  path: string;
  /** Tells it from the other prompts in its file. The text is then of this part alone. */
  part?: string;
  text: string;
  /** The text of each file that it includes, by the path that it gives. 0.1.0 recorded none. */
  includes?: Record<string, string>;
}

/** What makes the outputs of a run. */
export interface Variant {
  /** Tells it from the others, where a suite has several prompts or targets. */
  variant?: string;
  prompt?: PromptFile;
  target: TargetSpec;
  /** Absent where the suite sets none. A journal has them only in the fingerprint. */
  options?: TargetOptions;
  /** For a provider of a promptfoo config. A journal has them only in the fingerprint. */
  steps?: ProviderSteps;
  /** The name that the suite gives the target. */
  targetName?: string;
  /** For a named target: the suite's others that call the same model or program. */
  twins?: "none" | "named" | "unnamed";
  /** The prompt names the model, and the suite does not. */
  targetOfPrompt?: boolean;
  /** Equal for subjects that make the same outputs of the same rows, if they are repeatable. */
  fingerprint: string;
}

export function isModel(target: TargetSpec): target is ModelSpec {
  return "model" in target;
}

/** Whether all that the outputs depend on is known. If not, any run may be of a new version. */
export function isRepeatable(variant: Variant | undefined): boolean {
  const target = variant?.target;
  return !target || isModel(target) || (target.files ?? target.version) !== undefined;
}

/** The prompt's file, and which of that file's prompts it is. */
export function describePrompt({ path, part }: Pick<PromptFile, "path" | "part">): string {
  return part === undefined ? path : `${path} (${part})`;
}

export function describeTarget(target: TargetSpec): string {
  if (isModel(target)) return target.model;
  return target.echo ? "echo" : [target.url ?? target.command ?? []].flat().join(" ");
}
