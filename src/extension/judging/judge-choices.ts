import * as vscode from "vscode";
import type { ProviderDescription } from "../../app";
import { type ModelSpec, OFFLINE } from "../../core/models/model";
import { inertInLabel } from "../inert-text";
import { loadConnection, loadEngine } from "../load-engine";
import { listEditorModels } from "../models/editor-models";
import { rememberedAddress } from "../settings";
import { originOf } from "./address";
import { askModel } from "./ask-model";
import type { Keys } from "./keys";

export interface JudgeChoice extends vscode.QuickPickItem {
  /** Absent for a group's heading. */
  ask?: () => Promise<ModelSpec | undefined>;
}

const OFFLINE_CHOICE: JudgeChoice = {
  ...ready("$(beaker) Offline", OFFLINE),
  description: "a heuristic, for trying JudgeLens",
};

export function ownChoices(own: ModelSpec | undefined): JudgeChoice[] {
  return own ? [ready("$(account) Your own judge", own.model, own.baseUrl)] : [];
}

export async function editorChoices(): Promise<JudgeChoice[]> {
  const choices = (await listEditorModels()).map(({ id, chat }) =>
    ready(`$(vscode) ${inertInLabel(chat.name)}`, `vscode:${id}`),
  );
  return group("In this editor", choices);
}

export async function ollamaChoices(keys: Keys, signal: AbortSignal): Promise<JudgeChoice[]> {
  const { listModels } = await loadEngine();
  const { editorConnection } = await loadConnection();
  const connection = editorConnection(({ origin }) => keys.store.read(origin));
  const baseUrl = rememberedAddress("ollama");
  const listed = await listModels("ollama", baseUrl, connection, signal);
  const choices = ("models" in listed ? listed.models : []).map((model) =>
    ready(`$(vm) ${inertInLabel(model)}`, `ollama:${model}`, baseUrl),
  );
  return group("Ollama", choices);
}

export async function providerChoices(keys: Keys, { offline = true } = {}): Promise<JudgeChoice[]> {
  const { describeProviders } = await loadEngine();
  const providers = describeProviders().filter(({ name }) => name !== "vscode" && name !== OFFLINE);
  const hasKey = ({ name, defaultBaseUrl }: ProviderDescription): boolean =>
    keys.store.origins.includes(originOf(rememberedAddress(name) ?? defaultBaseUrl) ?? "");
  const toChoice = (provider: ProviderDescription): JudgeChoice => ({
    label: `$(${provider.keyRequired ? "cloud" : "server"}) ${provider.title}`,
    description: hasKey(provider) ? undefined : describeNeeds(provider),
    ask: () => askModel(provider, keys),
  });
  const others = providers
    .filter((provider) => !hasKey(provider))
    .sort((one, other) => Number(other.keyRequired) - Number(one.keyRequired));
  return [
    ...group("With a stored key", providers.filter(hasKey).map(toChoice)),
    ...group("Other providers", others.map(toChoice)),
    ...group("No model", offline ? [OFFLINE_CHOICE] : []),
  ];
}

function describeNeeds({ keyRequired, defaultBaseUrl, regional }: ProviderDescription): string {
  if (!keyRequired) return "by its address";
  if (regional) return "needs a region and an API key";
  return defaultBaseUrl ? "needs an API key" : "needs an address and an API key";
}

function ready(label: string, model: string, baseUrl?: string): JudgeChoice {
  const ask = (): Promise<ModelSpec> => Promise.resolve({ model, baseUrl });
  return { label, description: inertInLabel(model), ask };
}

function group(label: string, choices: JudgeChoice[]): JudgeChoice[] {
  if (choices.length === 0) return [];
  return [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices];
}
