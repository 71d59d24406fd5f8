// Reads the files that make a judge the author's own. Only a suite can name one.

import { stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { FileMistake, UserError } from "../../core/errors";
import type { Problem } from "../../core/problem";
import type { GuidelinesFile } from "../../core/suite/guidelines-schema";
import { type JudgeFile, judgeFilesNamed } from "../../core/suite/judge-files";
import type { LoadedFiles, Suite, SuiteMistake } from "../../core/suite/schema";
import { requireInside, rootAround } from "../workspace/paths";
import type { ProjectPlace } from "./project-files";
import { readIfThere } from "./read-text";

/** The record of the labels that taught a judge can be long, and is sent to no model. */
const MAX_BYTES = 4_000_000;

/** The absolute paths of a suite's judge files: a change to any of them changes the judge. */
export function judgeFilesOf(suite: Suite | undefined, suitePath: string | undefined): string[] {
  if (!suite || suitePath === undefined) return [];
  const paths = judgeFilesNamed(suite).map(({ name }) => resolve(dirname(suitePath), name));
  return [...new Set(paths)];
}

export function mistakeAt(path: string, problems: Problem[]): FileMistake {
  const lines = problems.map(
    ({ line, column, message }) => `${path}:${line}:${column}: ${message}`,
  );
  return new FileMistake(lines.join("\n"), { kind: "suite", path, line: problems[0]?.line ?? 1 });
}

/** Gives the suite with what its judge files hold, or the mistakes at the keys that name them. */
export async function withJudgeFiles(
  written: Suite,
  folder: string,
  place: ProjectPlace,
): Promise<{ suite: Suite; mistakes: SuiteMistake[] }> {
  const files = judgeFilesNamed(written);
  if (files.length === 0) return { suite: written, mistakes: [] };
  const loaded: LoadedFiles = { files };
  const suite = { ...structuredClone(written), loaded };
  const mistakes: SuiteMistake[] = [];
  for (const file of files) {
    try {
      loaded.taught = await taughtIn(await readJudgeFile(file, folder, place), file.name);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      mistakes.push({ path: file.path, message: `cannot be used: ${error.message}` });
    }
  }
  return { suite, mistakes };
}

async function readJudgeFile(
  { name }: JudgeFile,
  folder: string,
  { root = rootAround(folder), readText = readIfThere }: ProjectPlace,
): Promise<string> {
  const path = resolve(folder, name);
  requireInside(root, path, name);
  // An editor may hold a file that is not on disk yet.
  const stats = await stat(path).catch(() => undefined);
  if (stats && !stats.isFile()) throw new UserError(`${name} is not a file. Name a text file.`);
  if (stats && stats.size > MAX_BYTES)
    throw new UserError(`${name} is larger than ${MAX_BYTES / 1e6} MB. Shorten it.`);
  const text = (await readText(path))?.replace(/\r\n?/g, "\n").trim();
  if (text === undefined)
    throw new UserError(`${name} is not there. Create it, or write its path from ${folder}.`);
  if (text === "") throw new UserError(`${name} is empty. Write in it, or remove this key.`);
  return text;
}

async function taughtIn(text: string, name: string): Promise<GuidelinesFile> {
  const { parseGuidelines } = await import("../../core/suite/parse-guidelines");
  const { value, problems } = parseGuidelines(text);
  if (value) return value;
  throw new UserError(
    problems.map(({ line, message }) => `On line ${line} of ${name}: ${message}`).join(" "),
  );
}
