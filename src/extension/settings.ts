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

/** The address of the user's own judge, if that is from this provider. */
export function rememberedAddress(provider: string): string | undefined {
  return text("judge")?.startsWith(`${provider}:`) ? text("baseUrl") : undefined;
}

/** As typed, and so still to be checked. */
export function spendingSettings(): Record<string, unknown> {
  const names = ["prices", "budget", "dailyBudget"];
  return Object.fromEntries(names.map((name) => [name, settings().get<unknown>(name)]));
}

export async function rememberJudge({ model, baseUrl }: ModelSpec): Promise<void> {
  await settings().update("baseUrl", baseUrl, vscode.ConfigurationTarget.Global);
  await settings().update("judge", model, vscode.ConfigurationTarget.Global);
}

export function confirmAboveCalls(): number {
  return limit("confirmAboveCalls");
}

export function callsPerSave(): number {
  return limit("callsPerSave");
}

function limit(name: string): number {
  const value = settings().get<unknown>(name);
  // A mistyped limit must not read as no limit.
  return typeof value === "number" ? value : 0;
}
