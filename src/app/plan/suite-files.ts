import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { DATASET_EXTENSIONS, isBinaryDataset } from "../../core/datasets/formats/format-names";
import { UserError } from "../../core/errors";
import { hasConfigName } from "../../core/promptfoo/detect";
import type { Suite } from "../../core/suite/schema";
import { noSuchFile } from "../datasets/sources";
import { ownPromptOf } from "../prompts/own-prompt";
import { realPlace, rootAround } from "../workspace/paths";
import { mistakeAt, withJudgeFiles } from "./judge-files";
import { readIfThere, type ReadText } from "./read-text";

const FOREIGN_FOLDER = /^(\.(?!github$)|node_modules$|venv$|vendor$)/;

export const SUITE_ENDING = /\.judge\.ya?ml$/i;

export { readIfThere, type ReadText };

export interface Located {
  datasetPath: string;
  suite: Suite | undefined;
  suitePath: string | undefined;
}

function isSuitePath(path: string): boolean {
  return SUITE_ENDING.test(path);
}

export function suitePathFor(datasetPath: string): string {
  return `${datasetPath.slice(0, datasetPath.length - extname(datasetPath).length)}.judge.yaml`;
}

/**
 * Given a dataset or a suite, finds the other. A promptfoo config adds its own settings to the
 * suite, and so has one even with no file. `readText` lets an editor supply unsaved text.
 */
export async function locate(
  path: string,
  readText: ReadText = readIfThere,
  root?: string,
): Promise<Located> {
  const located = await locateFiles(path, readText, root);
  const own = await ownPromptOf(located.datasetPath, { readText, root });
  return typeof own === "object" ? { ...located, suite: await own.suite(located.suite) } : located;
}

async function locateFiles(path: string, readText: ReadText, root?: string): Promise<Located> {
  if (!isSuitePath(path)) {
    const usual = suitePathFor(path);
    for (const suitePath of [usual, usual.replace(/yaml$/, "yml")]) {
      const suite = await loadSuite(suitePath, readText, root);
      if (!suite) continue;
      // A suite of this name may be meant for another dataset.
      const meant = suite.dataset ? resolve(dirname(suitePath), suite.dataset) : resolve(path);
      if (realPlace(meant) === realPlace(path)) return { datasetPath: path, suite, suitePath };
    }
    return { datasetPath: path, suite: undefined, suitePath: undefined };
  }

  const suite = await readSuite(path, readText, root);
  return { datasetPath: datasetOfSuite(path, suite), suite, suitePath: path };
}

export function datasetOfSuite(suitePath: string, { dataset }: Suite): string {
  if (dataset === undefined) return datasetBeside(suitePath);
  return isAbsolute(dataset) ? dataset : join(dirname(suitePath), dataset);
}

export async function readSuite(
  path: string,
  readText: ReadText = readIfThere,
  root?: string,
): Promise<Suite> {
  const suite = await loadSuite(path, readText, root);
  if (!suite) throw noSuchFile(path);
  return suite;
}

/**
 * The datasets whose path, without its ending, is `stem`. A workbook or a Parquet file counts only
 * where no text does, since it often lies beside its own export. `placeOf` follows a renamed file.
 */
export function datasetsAt(stem: string, placeOf = (path: string): string => path): string[] {
  const found = DATASET_EXTENSIONS.map((ending) => placeOf(stem + ending)).filter(existsSync);
  const texts = found.filter((path) => !isBinaryDataset(path));
  return texts.length > 0 ? texts : found;
}

function datasetBeside(suitePath: string): string {
  const stem = suitePath.replace(SUITE_ENDING, "");
  const found = datasetsAt(stem);
  if (found.length <= 1) return found[0] ?? `${stem}.jsonl`;
  const names = found.map((path) => basename(path)).join(" or ");
  throw new UserError(`${suitePath} could be for ${names}. Name one in it, as dataset.`);
}

async function loadSuite(
  path: string,
  readText: ReadText,
  root?: string,
): Promise<Suite | undefined> {
  const text = await readText(path);
  if (text === undefined) return undefined;
  // The YAML parser takes a while to load, and many runs have no suite.
  const { parseSuite, parseWholeSuite } = await import("../../core/suite/parse-suite");
  const { suite, problems } = await parseWholeSuite(text);
  if (!suite) throw mistakeAt(path, problems);
  const read = await withJudgeFiles(suite, dirname(resolve(path)), { readText, root });
  if (read.mistakes.length > 0) throw mistakeAt(path, parseSuite(text, read.mistakes).problems);
  return read.suite;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** These files, and the suites in these folders. With no path, those of the current repository. */
export async function suitesAt(paths: string[]): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of paths.length > 0 ? paths : [rootAround(".")]) {
    const found = isFolder(path) ? await findSuites(path) : [path];
    if (found.length === 0) {
      throw new UserError(
        `${path} has no suite. Write NAME.judge.yaml beside a dataset, or name the dataset.`,
      );
    }
    for (const file of found) {
      // A dataset and its suite are one gate. A mistake in the suite is reported in its turn.
      const located = await locate(file).catch(() => undefined);
      files.set(resolve(located?.suitePath ?? file), file);
    }
  }
  return [...files.values()];
}

/** Every suite under a folder, and every dataset that has a baseline but no suite. With none, its promptfoo configs. */
export async function findSuites(folder: string): Promise<string[]> {
  const paths = await filesUnder(folder);
  const suites = paths.flatMap((path) => {
    if (isSuitePath(path)) return path;
    const stem = path.replace(/\.baseline\.json$/, "");
    return stem === path ? [] : datasetWithoutSuite(stem);
  });
  return (suites.length > 0 ? suites : paths.filter(hasConfigName)).sort();
}

export async function filesUnder(folder: string, depth = Infinity): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const found: string[] = [];
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      const foreign = FOREIGN_FOLDER.test(entry.name) || existsSync(join(path, ".git"));
      if (!foreign && depth > 0) found.push(...(await filesUnder(path, depth - 1)));
    } else {
      found.push(path);
    }
  }
  return found;
}

function datasetWithoutSuite(stem: string): string[] {
  if (existsSync(`${stem}.judge.yaml`) || existsSync(`${stem}.judge.yml`)) return [];
  return datasetsAt(stem);
}
