// These are user settings alone, so a workspace can neither redirect calls nor lift the limit.

import * as vscode from "vscode";
import type { ModelSpec } from "../core/models/model";

function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("judgelens");
}

function text(name: string): string | undefined {
  const value = settings().get<unknown>(name);
  return (typeof value === "string" && value.trim()) || undefined;
}

export function rememberedJudge(): ModelSpec | undefined {
  const model = text("judge");
  return model === undefined ? undefined : { model, baseUrl: text("baseUrl") };
}

export async function rememberJudge({ model, baseUrl }: ModelSpec): Promise<void> {
  await settings().update("baseUrl", baseUrl, vscode.ConfigurationTarget.Global);
  await settings().update("judge", model, vscode.ConfigurationTarget.Global);
}

export function confirmAboveCalls(): number {
  const value = settings().get<unknown>("confirmAboveCalls");
  // A mistyped limit must not read as no limit.
  return typeof value === "number" ? value : 0;
}
