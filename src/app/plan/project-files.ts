import { basename, dirname, resolve } from "node:path";
import type { Code, RunCode } from "../../core/checks/code";
import { UserError } from "../../core/errors";
import type { ProjectFiles } from "../../core/promptfoo/detect";
import { isModel, type Variant } from "../../core/targets/variant";
import { requireInside, rootAround } from "../workspace/paths";
import { readCode } from "./read-code";
import { readIfThere, type ReadText } from "./read-text";

export interface ProjectPlace {
  /** The folder that the files must stay inside. Default: the repository, else the config's folder. */
  root?: string;
  readText?: ReadText;
}

/** Reads the files that a promptfoo config names. Text that has no file can name none. */
export function filesBeside(place: ProjectPlace & { path: string }): ProjectFiles;
export function filesBeside(
  place: ProjectPlace & { path?: string },
  onUse?: (start: string) => void,
): ProjectFiles | undefined;
export function filesBeside(
  { path, root, readText = readIfThere }: ProjectPlace & { path?: string },
  onUse?: (start: string) => void,
): ProjectFiles | undefined {
  if (path === undefined) return undefined;
  const folder = dirname(resolve(path));
  function inside(name: string): string {
    onUse?.(resolve(folder, name.replace(/[*?{].*/, "")));
    const file = resolve(folder, name);
    requireInside((root ??= rootAround(folder)), file, name);
    return file;
  }
  return {
    read: async (name) => readText(inside(name)),
    async glob(pattern) {
      inside(pattern);
      const { glob } = await import("tinyglobby");
      return (await glob(pattern, { cwd: folder, ignore: ["**/node_modules/**"] })).sort();
    },
    async script(code) {
      inside(code.file);
      return readCode(code, folder);
    },
  };
}

/** Adds to a suite's code what a config would execute: that of its tests, and of its provider. */
export function withConfigCode(
  ofSuite: RunCode | undefined,
  { path }: { path?: string },
  ofTests: Code[],
  variant: Variant | undefined,
): RunCode | undefined {
  const functions = [...ofTests, ...(variant?.steps?.transforms ?? [])];
  const runsCommand = variant && !isModel(variant.target) && variant.target.takesArguments;
  if (path === undefined || (functions.length === 0 && !runsCommand)) return ofSuite;
  const [folder, name] = [dirname(resolve(path)), basename(path)];
  if (ofSuite && ofSuite.folder !== folder) {
    throw new UserError(
      `${name} and its suite both have code, which runs in one folder. Move the suite beside ${name}.`,
    );
  }
  functions.push(...(ofSuite?.functions ?? []));
  return { folder, functions, commands: runsCommand ? [name] : [] };
}
