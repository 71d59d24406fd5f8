import { existsSync } from "node:fs";
import { dirname, extname, relative, resolve } from "node:path";
import { DATASET_EXTENSIONS } from "../../core/datasets/formats/format-names";
import { UserError } from "../../core/errors";
import { hasConfigName } from "../../core/promptfoo/detect";
import { isDataName, isOwnPrompt, promptFormatOf } from "../../core/prompts/prompt-format";
import { formatList } from "../../core/runs/wording";
import { shellWord } from "../../core/text";
import {
  filesUnder,
  isFolder,
  locate,
  readIfThere,
  SUITE_ENDING,
  suitePathFor,
} from "../plan/suite-files";
import { configPromptFiles } from "../prompts/own-prompt";
import { rootAround } from "../workspace/paths";
import { isSameFile } from "../workspace/write-files";

/** A suite or a dataset. `prompt` is set where that has several prompts, and one was named. */
export interface ImprovedFiles {
  file: string;
  prompt?: string;
}

/** A prompt's file stands for the suite that names it, in its repository or else its folder. */
export async function filesToImprove(file: string): Promise<ImprovedFiles> {
  if (!existsSync(file) || isFolder(file) || SUITE_ENDING.test(file)) return { file };
  const mayBeData = DATASET_EXTENSIONS.includes(extname(file).toLowerCase());
  if (mayBeData && !isDataName(file)) return { file };
  if (mayBeData && isOwnPrompt(file, (await readIfThere(file)) ?? "")) return { file };

  const found = await suitesNaming(file);
  if (found.length > 1) {
    const names = formatList(found.map((one) => one.file));
    throw new UserError(`${file} is the prompt of ${names}. Name the one to improve it on.`);
  }
  if (found[0]) return found[0];
  if (mayBeData && !promptFormatOf(file)) return { file };
  const out = shellWord(`${file.replace(/(\.prompt)?\.\w+$/i, "")}.jsonl`);
  const named = shellWord(file);
  throw new UserError(
    `No suite names ${file} as its prompt, so there are no rows to improve it on.\n` +
      `To write some: judgelens generate ${named} --out ${out}\n` +
      `To use your own: judgelens improve DATASET --prompt ${named} --target PROVIDER:MODEL`,
  );
}

async function suitesNaming(prompt: string): Promise<ImprovedFiles[]> {
  const folder = rootAround(dirname(prompt));
  // Outside a repository, a suite often lies above the folder of its prompts.
  const start = relative(".", folder).startsWith("..") ? folder : ".";
  const found: ImprovedFiles[] = [];
  const files = (await filesUnder(start)).sort();
  const hasSuite = (path: string): boolean => files.includes(suitePathFor(path));
  for (const path of files) {
    if (!SUITE_ENDING.test(path) && (!hasConfigName(path) || hasSuite(path))) continue;
    const prompts = await promptsOf(path, prompt);
    if (!prompts.some((one) => isSameFile(one, prompt))) continue;
    found.push({ file: relative(".", path), ...(prompts.length > 1 && { prompt }) });
  }
  return found;
}

async function promptsOf(path: string, wanted: string): Promise<string[]> {
  try {
    const { suite, datasetPath } = await locate(path);
    if (suite?.prompt === undefined) return (await configPromptFiles(datasetPath, {})) ?? [];
    return [suite.prompt].flat().map((name) => resolve(dirname(path), name));
  } catch (error) {
    // A mistake in another prompt's suite is no reason to stop.
    const name = relative(dirname(path), wanted).replaceAll("\\", "/");
    if (!(error instanceof UserError) || (await readIfThere(path))?.includes(name)) throw error;
    return [];
  }
}
