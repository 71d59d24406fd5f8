import * as vscode from "vscode";
import type { PromptRows } from "../../app";
import { UserError } from "../../core/errors";
import type { Column } from "../../core/prompts/authoring/columns";
import { asVariable, variableStart } from "../../core/prompts/authoring/variable-syntax";
import { promptFormatOf } from "../../core/prompts/prompt-format";
import { formatCount, plural } from "../../core/runs/wording";
import { shorten } from "../inert-text";
import type { PromptDatasets } from "./prompt-datasets";

const INLINE_SAMPLE_LENGTH = 40;

/** The columns of the prompt's datasets, when the cursor is inside a tag. */
export async function completeVariable(
  prompt: vscode.TextDocument,
  position: vscode.Position,
  datasets: PromptDatasets,
): Promise<vscode.CompletionItem[]> {
  const format = promptFormatOf(prompt.uri.path) ?? "text";
  const start = variableStart(prompt.lineAt(position).text.slice(0, position.character), format);
  if (start === undefined) return [];
  const range = new vscode.Range(position.with({ character: start }), position);

  const items = new Map<string, vscode.CompletionItem>();
  for (const use of await datasets.of(prompt)) {
    const rows = await datasets.rows(use);
    if (rows instanceof UserError) continue;
    for (const column of rows.columns.all) {
      const insertText = asVariable(column.name, format);
      if (insertText === undefined || items.has(column.name)) continue;
      items.set(column.name, { ...describe(column, rows), insertText, range });
    }
  }
  return [...items.values()];
}

function describe(column: Column, dataset: PromptRows): vscode.CompletionItem {
  const { name, sample, standsFor, rows } = column;
  const share = `${formatCount(rows)} of ${plural(dataset.count, "row")} of ${dataset.name}`;
  return {
    label: { label: name, description: shorten(sample, INLINE_SAMPLE_LENGTH) },
    kind: vscode.CompletionItemKind.Variable,
    detail: standsFor ? `The standard name of "${standsFor}", in ${share}` : `In ${share}`,
    documentation: sample,
    sortText: `${standsFor ? 1 : 0}${name}`,
  };
}
