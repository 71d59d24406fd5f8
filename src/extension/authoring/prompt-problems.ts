import * as vscode from "vscode";
import { checkPrompt } from "../../app";
import { UserError } from "../../core/errors";
import type { Problem } from "../../core/problem";
import { parseOpenPrompt } from "./parse-open-prompt";
import type { PromptDatasets } from "./prompt-datasets";

/** None in an untrusted workspace, as finding them runs the template. */
export async function promptProblems(
  prompt: vscode.TextDocument,
  datasets: PromptDatasets,
): Promise<Problem[]> {
  if (!vscode.workspace.isTrusted) return [];
  const { template, problems } = await parseOpenPrompt(prompt);
  if (!template) return problems;

  const found = [...problems];
  for (const use of await datasets.of(prompt)) {
    const rows = await datasets.rows(use);
    if (rows instanceof UserError) found.push(unchecked(rows.message));
    else if (rows.count === 0) found.push(unchecked(rows.whyEmpty));
    else found.push(...(await checkPrompt(template, rows)));
  }
  return found;
}

function unchecked(reason: string): Problem {
  return { line: 1, severity: "warning", message: `The variables are not checked. ${reason}` };
}
