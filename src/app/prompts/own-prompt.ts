import { statSync } from "node:fs";
import { MAX_YAML_SIZE } from "../../core/datasets/formats/limits";
import { UserError } from "../../core/errors";
import { mayBeConfig } from "../../core/promptfoo/detect";
import { isDataName, isOwnPrompt, promptFormatOf } from "../../core/prompts/prompt-format";
import type { ProjectPlace } from "../plan/project-files";
import type { Project } from "../plan/promptfoo";
import { readIfThere } from "../plan/read-text";

/** The path of a prompt file that holds its own test data, or a promptfoo config. */
export type OwnPrompts = string | Project;

/** The files that hold a promptfoo config's prompts. Undefined for any other dataset. */
export async function configPromptFiles(
  path: string,
  place: ProjectPlace,
): Promise<string[] | undefined> {
  const own = await ownPromptOf(path, place);
  if (typeof own !== "object") return undefined;
  const paths = (await own.prompts()).map((prompt) => prompt.path);
  return [...new Set(paths)].filter((file) => file !== own.path);
}

/** Undefined for a dataset that holds no prompt. */
export async function ownPromptOf(
  path: string | undefined,
  place: ProjectPlace,
): Promise<OwnPrompts | undefined> {
  if (path === undefined || promptFormatOf(path) === "prompt-yml") return path;
  if (!isDataName(path)) return undefined;
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile() || file.size > MAX_YAML_SIZE) return undefined;
  try {
    const text = (await (place.readText ?? readIfThere)(path)) ?? "";
    if (isOwnPrompt(path, text)) return path;
    if (!mayBeConfig(path, text)) return undefined;
    return await (await import("../plan/promptfoo")).Project.parse(path, text, place);
  } catch (error) {
    // Reading it as a dataset says what is wrong with it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
