import type { ModelSpec } from "../models/model";

/** The author's own program or service. Its outputs are cached only with `files` or `version`. */
export interface ProgramSpec {
  command?: string | string[];
  url?: string;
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

export function describeTarget(target: TargetSpec): string {
  return isModel(target) ? target.model : [target.url ?? target.command ?? []].flat().join(" ");
}
