import type * as vscode from "vscode";
import { UserError } from "../../core/errors";
import type { JsonObject } from "../../core/json";
import { describeFault } from "../../core/prompts/rendering";
import type { ParsedTemplate } from "../../core/prompts/template";
import { variablesOf } from "../../core/targets/variables";
import type { Preview, PreviewNotice } from "../../protocol/preview";
import { parseOpenPrompt } from "./parse-open-prompt";
import { requestsFor } from "./preview-requests";
import type { DatasetUse, PromptDatasets } from "./prompt-datasets";

export type Content = Pick<Preview, "row" | "notices" | "messages" | "requests">;

export const UNTRUSTED: Content = only({
  kind: "warning",
  text: "Templates do not run in an untrusted workspace, so there is no preview and no check.",
  offer: "trust",
});

const NO_DATASET =
  "No suite names this prompt, so it has no rows. To give it some, choose Judge above its first line.";

export function only(notice: PreviewNotice): Content {
  return { notices: [notice], messages: [] };
}

interface RowSource {
  use: DatasetUse;
  datasets: PromptDatasets;
  /** Shows the filled prompt while a large dataset is planned, and says if that is still wanted. */
  meanwhile(content: Content): Promise<boolean>;
}

/** What is sent for a row, counted from 1. A number out of range gives the nearest row. */
export async function previewOfRow(
  prompt: vscode.TextDocument,
  source: RowSource,
  wanted: number,
): Promise<Content> {
  const rows = await source.datasets.rows(source.use);
  if (rows instanceof UserError) return only({ kind: "error", text: rows.message });
  const number = Math.max(1, Math.min(wanted, rows.count));
  const row = await rows.at(number - 1);
  if (!row) return only({ kind: "warning", text: rows.whyEmpty });
  const content = {
    ...filled(await parseOpenPrompt(prompt), variablesOf(row), "This row"),
    row: { number, count: rows.count, line: row.line },
  };
  if (content.notices.length > 0) return content;
  if (rows.count > rows.first.length && !(await source.meanwhile(content))) return content;
  try {
    return { ...content, ...(await requestsFor(prompt.uri, source.use, row)) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...content, notices: [{ kind: "warning", text: error.message }] };
  }
}

/** A prompt without a dataset is filled by its own sample and defaults. */
export async function previewOfSample(prompt: vscode.TextDocument): Promise<Content> {
  const parsed = await parseOpenPrompt(prompt);
  const sample = parsed.template?.sample;
  const { notices, messages } = filled(parsed, sample ?? {}, "The prompt's sample");
  const hasNothingToFillIt = parsed.template && !sample && messages.length === 0;
  const hint: PreviewNotice = { kind: "info", text: NO_DATASET };
  return hasNothingToFillIt ? only(hint) : { notices: [hint, ...notices], messages };
}

function filled(
  { template, problems }: ParsedTemplate,
  variables: JsonObject,
  origin: string,
): Content {
  if (!template) {
    const errors = problems.filter(({ severity }) => severity === "error");
    return {
      notices: errors.map(({ message, line }) => ({ kind: "error", text: message, line })),
      messages: [],
    };
  }
  const rendered = template.render(variables);
  if ("messages" in rendered) return { notices: [], messages: rendered.messages };
  const { fault } = rendered;
  return only({ kind: "error", text: describeFault(fault, origin), line: fault.line });
}
