import { UserError } from "../core/errors";
import type { PromptFile } from "../core/targets/subject";
import type { Template } from "../core/templates/template";
import { readIfThere, type ReadText } from "./suite-files";

export interface PromptSource {
  /** The folder that a prompt, and the files that it refers to, must stay inside. */
  root?: string;
  /** Lets an editor supply unsaved text, or git an older one. */
  readText?: ReadText;
}

export interface LoadedPrompt extends PromptFile {
  template: Template;
}

/** Throws a `UserError` that names the place of each mistake. */
export async function loadPrompt(
  path: string,
  { readText = readIfThere }: PromptSource,
): Promise<LoadedPrompt> {
  const text = await readText(path);
  if (text === undefined) throw new UserError(`There is no prompt at ${path}. Check its path.`);
  const { parseTemplate } = await import("../core/templates/parse-template");
  const { template, problems } = await parseTemplate(path, text);
  if (template) return { path, text, template };
  const lines = problems.map(
    ({ line, column = 1, message }) => `${path}:${line}:${column}: ${message}`,
  );
  throw new UserError(lines.join("\n"));
}
