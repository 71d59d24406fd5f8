// What every CI system's pipeline has in common. Each system's own file lays it out.

export const CI_SYSTEMS = ["github", "gitlab", "jenkins"] as const;
export type CiSystem = (typeof CI_SYSTEMS)[number];

export const DEFAULT_SAMPLE = 500;
export const NODE_VERSION = 22;
export const STORE = ".judgelens";
export const CACHE = `${STORE}/cache`;
export const SHARDS = "judgelens-shards";
export const REPORTS = "judgelens-reports";

/** Begins every pipeline, and so tells one from a file of the user's own. */
export const HEADING = "The JudgeLens gate, written by judgelens init.";

/** Never a package's name: whoever registered that name would be handed the keys. */
export type InstallSource = { git: string; ref: string | undefined } | { packed: string };

export interface PipelineSuite {
  /** A suite or a dataset, from the repository's root. */
  file: string;
  /** Names its reports. */
  name: string;
  /** If it has one, its gate fails once that is gone. */
  hasBaseline: boolean;
}

export interface PipelineKey {
  variable: string;
  required: boolean;
  /** Where it goes, if that needs the user's approval. */
  origin?: string;
}

export interface Pipeline {
  install: InstallSource;
  suites: PipelineSuite[];
  /** For every command that judges, as in `--judge MODEL`. */
  flags: string[];
  keys: PipelineKey[];
  branch: string;
  /** How many rows a pull request is judged on. */
  sample: number;
  shards: number | undefined;
}

/** What differs between CI systems. */
export interface CiWriter {
  path: string;
  /** For a repository whose own pipeline is at `path`. */
  beside?: { path: string; todo: string };
  /** `own` is the text of that pipeline, if there is one. */
  write(pipeline: Pipeline, own?: string): string;
  keyTodo(key: PipelineKey): string;
  todo(pipeline: Pipeline, own?: string): string[];
}

export function variablesOf(keys: PipelineKey[]): string[] {
  return [...new Set(keys.map(({ variable }) => variable))];
}

/** The value of `JUDGELENS_ALLOWED_ORIGINS`; empty where none is needed. */
export function allowedOrigins({ keys }: Pipeline): string {
  return keys.flatMap(({ variable, origin }) => (origin ? `${variable}=${origin}` : [])).join(",");
}

export function indent(lines: string[], spaces: number): string {
  return lines.map((line) => " ".repeat(spaces) + line).join("\n");
}
