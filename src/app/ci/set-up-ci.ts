import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { github } from "../../core/ci/github";
import { gitlab } from "../../core/ci/gitlab";
import { parseInstallSource } from "../../core/ci/install-source";
import { jenkins } from "../../core/ci/jenkins";
import {
  allowedOrigins,
  type CiSystem,
  type CiWriter,
  DEFAULT_SAMPLE,
  HEADING,
  type InstallSource,
  type Pipeline,
  type PipelineKey,
} from "../../core/ci/pipeline";
import { requirePlain, requiringBaseline } from "../../core/ci/scripts";
import { UserError } from "../../core/errors";
import { stemOf } from "../../core/runs/history";
import { defaultBranch } from "../../store/git-head";
import { findSuites, readIfThere } from "../plan/suite-files";
import { leadsOutside, rootAround, routeFrom } from "../workspace/paths";
import { prepareToWrite, writeWhole } from "../workspace/write-files";
import { commitTodo, keyTodo, suiteNeeds, type SuiteNeeds, suiteTodo } from "./suite-needs";

export { NeedsCiJudge } from "./suite-needs";

const WRITERS: Record<CiSystem, CiWriter> = { github, gitlab, jenkins };

export interface CiRequest {
  system: CiSystem;
  /** Any folder of the repository. Relative paths start there. */
  folder: string;
  /** A git URL, or the path of a packed file. */
  install: string;
  /** Suites or datasets. Default: every suite in the repository. */
  files?: string[];
  /** In place of each suite's own. */
  judge?: string;
  baseUrl?: string;
  sample?: number;
  shards?: number;
  /** Default: the remote's default branch, else `main`. */
  branch?: string;
}

export interface CiPlan {
  /** Absolute. */
  path: string;
  text: string;
  /** Whether writing would replace a file that says something else. */
  replaces: boolean;
  /** From the repository's root. */
  suites: string[];
  /** What the user must still do, in order. */
  todo: string[];
}

/** It calls nothing and writes nothing. Throws a `UserError`, which may be a `NeedsCiJudge`. */
export async function planCi(request: CiRequest): Promise<CiPlan> {
  const { folder, judge, baseUrl, sample = DEFAULT_SAMPLE, shards } = request;
  const root = rootAround(folder);
  const install = installSource(request, root);
  const files = await suiteFiles(request, root);
  const needs = new Map<string, SuiteNeeds>();
  for (const file of files) {
    const found = suiteNeeds(join(root, file), { judge, baseUrl }, shards !== undefined);
    needs.set(file, await found.catch(blame(file)));
  }

  const stems = files.map(stemOf);
  const pipeline: Pipeline = {
    install,
    suites: files.map((file, index) => ({
      file,
      name: new Set(stems).size < stems.length ? `${stemOf(file)}-${index + 1}` : stemOf(file),
      hasBaseline: needs.get(file)?.hasBaseline ?? false,
    })),
    flags: [
      judge ? ["--judge", judge] : [],
      baseUrl ? ["--base-url", baseUrl] : [],
      [...needs.values()].some(({ runsCode }) => runsCode) ? ["--allow-code"] : [],
    ].flat(),
    keys: distinctKeys([...needs.values()].flatMap(({ keys }) => keys)),
    branch: requirePlain(request.branch ?? defaultBranch(root)),
    sample,
    shards,
  };
  requirePlain(allowedOrigins(pipeline));

  const writer = WRITERS[request.system];
  const usual = await readIfThere(join(root, writer.path));
  const own = usual?.includes(HEADING) ? undefined : usual;
  const beside = own === undefined ? undefined : writer.beside;
  const name = beside?.path ?? writer.path;
  const path = join(root, name);
  const text = writer.write(pipeline, own);
  const old = await readIfThere(path);
  const todo = [
    ...[...needs].flatMap(([file, need]) => suiteTodo(file, need, pipeline)),
    ...pipeline.keys.map((key) => keyTodo(key, writer)),
    ...commitTodo(name, install),
    ...(beside ? [beside.todo] : []),
    ...writer.todo(pipeline, own),
  ];
  const replaces = old !== undefined && old !== text;
  return { path, text, replaces, suites: files, todo: [...new Set(todo)] };
}

/** Pass `overwrite` only once the user has agreed to it. */
export async function writeCi({ path, text }: CiPlan, overwrite = false): Promise<void> {
  if (!overwrite && ((await readIfThere(path)) ?? text) !== text) {
    throw new UserError(`${path} already exists. Add --force to replace it.`);
  }
  prepareToWrite(path);
  await writeWhole(path, [text]);
}

/**
 * A pipeline that was written before a suite had a baseline would pass once that is deleted. This
 * adds the flag that prevents it, and gives the paths of the pipelines that it changed. `files` are
 * the suite and its dataset.
 */
export async function requireBaselineInCi(folder: string, files: string[]): Promise<string[]> {
  const root = rootAround(folder);
  const names = files.flatMap((file) => {
    try {
      return fromRoot(root, file);
    } catch (error) {
      // No pipeline can name such a file.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  const changed: string[] = [];
  for (const name of Object.values(WRITERS).flatMap(({ path, beside }) =>
    [path, beside?.path ?? []].flat(),
  )) {
    const path = join(root, name);
    const old = await readIfThere(path);
    const text = old?.includes(HEADING) ? requiringBaseline(old, names) : old;
    if (text === undefined || text === old) continue;
    await writeWhole(path, [text]);
    changed.push(path);
  }
  return changed;
}

function fromRoot(root: string, path: string): string {
  const inside = routeFrom(root, path);
  if (leadsOutside(inside)) {
    throw new UserError(`${path} is outside the repository, where CI cannot see it. Copy it in.`);
  }
  return requirePlain(inside.split(sep).join("/").replace(/^-/, "./-"));
}

function installSource({ install, folder }: CiRequest, root: string): InstallSource {
  const source = parseInstallSource(install.trim());
  if (!("packed" in source)) return source;
  const path = resolve(folder, source.packed);
  if (existsSync(path)) return { packed: fromRoot(root, path) };
  throw new UserError(
    `There is no ${path}. Make it with npm run build and npm pack, in a copy of JudgeLens.`,
  );
}

async function suiteFiles({ files = [], folder }: CiRequest, root: string): Promise<string[]> {
  const named = files.map((file) => resolve(folder, file));
  const paths = named.length > 0 ? named : await findSuites(root);
  if (paths.length > 0) return [...new Set(paths)].map((path) => fromRoot(root, path));
  throw new UserError(
    `${root} has no suite to gate. Write NAME.judge.yaml beside a dataset, or name the dataset.`,
  );
}

function blame(file: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof UserError && !error.message.includes(file)) {
      error.message = `${file}: ${error.message}`;
    }
    throw error;
  };
}

function distinctKeys(keys: PipelineKey[]): PipelineKey[] {
  return [...new Map(keys.map((key) => [JSON.stringify(key), key])).values()];
}
