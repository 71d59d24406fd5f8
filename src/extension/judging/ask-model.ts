import * as vscode from "vscode";
import type { ProviderDescription } from "../../app";
import type { ModelSpec } from "../../core/models/model";
import { inertInLabel } from "../inert-text";
import { loadConnection, loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { rememberedAddress } from "../settings";
import { askAddress } from "./address";
import type { Keys } from "./keys";

const ADDRESS_HINTS: Partial<Record<ProviderDescription["name"], string>> = {
  "openai-compatible": "It usually ends in /v1.",
  azure: "Paste it as the portal shows it.",
  bedrock: "Change the region in it to that of your Bedrock API key.",
};

interface Names {
  names: string[];
  /** Why the server's own list is missing. */
  problem?: string;
}

/** Asks for what a provider needs: an address, a key, a model. Undefined if the user backs out. */
export async function askModel(
  provider: ProviderDescription,
  keys: Keys,
): Promise<ModelSpec | undefined> {
  const { keyNeed, listModels } = await loadEngine();
  const { editorConnection } = await loadConnection();
  const { name, title, defaultBaseUrl, regional, keyRequired, exampleModel } = provider;
  let baseUrl = rememberedAddress(name);
  if (defaultBaseUrl === undefined || regional || !keyRequired) {
    baseUrl = await askAddress({
      title: `JudgeLens: the address (${title})`,
      prompt: ADDRESS_HINTS[name],
      value: baseUrl ?? defaultBaseUrl,
    });
    if (baseUrl === undefined) return undefined;
  }
  const need = keyNeed({ model: `${name}:any`, baseUrl });
  // Bedrock needs one at any address, such as a VPC endpoint's.
  const needsKey = regional || need?.required;
  const key =
    need &&
    (await (needsKey ? keys.get({ ...need, required: true }) : keys.store.read(need.origin)));

  async function list(): Promise<Names> {
    const examples = exampleModel === undefined ? [] : [exampleModel];
    if (!vscode.workspace.isTrusted) return { names: examples };
    const connection = editorConnection(() => Promise.resolve(key));
    const listed = await listModels(name, baseUrl, connection);
    if ("error" in listed) return { names: examples, problem: listed.error.message };
    // Bedrock has no list to give.
    return { names: regional ? examples : listed.models };
  }
  const model = await pickOrType(list());
  return model === undefined ? undefined : { model: `${name}:${model}`, baseUrl };
}

/** Any name may be typed, as a server's list can be slow, partial or absent. */
function pickOrType(listing: Promise<Names>): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { name: string }>();
  picker.title = "JudgeLens: the model";
  picker.placeholder = "Pick one, or type its name as the provider spells it";
  picker.ignoreFocusOut = true;
  picker.busy = true;

  let listed: Names = { names: [] };
  function update(): void {
    const typed = picker.value.trim();
    const items = listed.names.map((name) => ({ label: inertInLabel(name), name }));
    const isNew = typed !== "" && !listed.names.includes(typed);
    const asTyped = { label: inertInLabel(typed), description: "as typed", name: typed };
    picker.items = isNew ? [...items, asTyped] : items;
  }
  void listing
    .then((names) => {
      listed = names;
      if (names.problem) picker.placeholder = `Type its name. ${names.problem}`;
      update();
    }, logFailure)
    .finally(() => (picker.busy = false));

  return new Promise<string | undefined>((resolve) => {
    picker.onDidChangeValue(update);
    picker.onDidAccept(() => {
      const name = picker.selectedItems[0]?.name ?? picker.value.trim();
      if (name !== "") resolve(name);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
