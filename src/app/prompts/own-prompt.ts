import { statSync } from "node:fs";
import { MAX_YAML_SIZE } from "../../core/datasets/formats/limits";
import { UserError } from "../../core/errors";
import { isDataName, isOwnPrompt, promptFormatOf } from "../../core/prompts/prompt-format";
import { readIfThere, type ReadText } from "../plan/suite-files";

/** A dataset's path, if it is a prompt file that holds its own test data. */
export async function ownPromptOf(
  path: string | undefined,
  readText: ReadText = readIfThere,
): Promise<string | undefined> {
  if (path === undefined || promptFormatOf(path) === "prompt-yml") return path;
  if (!isDataName(path)) return undefined;
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile() || file.size > MAX_YAML_SIZE) return undefined;
  try {
    return isOwnPrompt(path, (await readText(path)) ?? "") ? path : undefined;
  } catch (error) {
    // Reading it as a dataset says what is wrong with it.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
