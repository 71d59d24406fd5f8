import type * as vscode from "vscode";
import { isOwnPrompt, promptFormatOf } from "../../core/prompts/prompt-format";
import { matches } from "../documents";
import type { PromptSuites } from "../prompts/prompt-suites";

/** Text that is a prompt only if its name or a suite says so. `prompt` is the editor's `.prompt.md`. */
export const TEXT_CANDIDATES = inLanguages("plaintext", "markdown", "prompt");

export const PROMPT_CANDIDATES: vscode.DocumentFilter[] = [
  ...TEXT_CANDIDATES,
  ...inLanguages("prompt-text", "handlebars", "jinja"),
  { scheme: "file", pattern: "**/*.{prompty,prompt,yml,yaml,json,j2,jinja,jinja2}" },
];

function inLanguages(...languages: string[]): vscode.DocumentFilter[] {
  return languages.map((language) => ({ scheme: "file", language }));
}

export function mayBePrompt(document: vscode.TextDocument): boolean {
  return matches(PROMPT_CANDIDATES, document);
}

export async function isPrompt(
  document: vscode.TextDocument,
  suites: PromptSuites,
): Promise<boolean> {
  if (!mayBePrompt(document)) return false;
  const { uri } = document;
  // The editor's own chat prompts end in .prompt.md too.
  if (promptFormatOf(uri.path) && !/\.md$/i.test(uri.path)) return true;
  if (/\.ya?ml$/i.test(uri.path) && isOwnPrompt(uri.path, document.getText())) return true;
  return (await suites.using(uri)).length > 0;
}
