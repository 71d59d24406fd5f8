import * as vscode from "vscode";
import { OFFLINE, type ModelSpec } from "../../core/models/model";
import { rememberedJudge, rememberJudge } from "../settings";
import { addressProblem } from "./address";

interface JudgeChoice extends vscode.QuickPickItem {
  ask(current: ModelSpec | undefined): Promise<ModelSpec | undefined>;
}

const CHOICES: JudgeChoice[] = [
  {
    label: "$(cloud) OpenAI",
    detail: "A model from OpenAI. Needs an API key, and each call is billed.",
    ask: (current) => askModel("openai", current, "gpt-5-mini"),
  },
  {
    label: "$(server) OpenAI-compatible server",
    detail: "Ollama, LM Studio, vLLM, a gateway, or any other address that speaks OpenAI's API.",
    ask: askServer,
  },
  {
    label: "$(beaker) Offline",
    detail: "A heuristic, not a model. For trying JudgeLens without a key.",
    ask: () => Promise.resolve({ model: OFFLINE }),
  },
];

/** Asks which judge to use, and remembers it. Undefined if the user backs out. */
export async function chooseJudge(): Promise<ModelSpec | undefined> {
  const current = rememberedJudge();
  const choice = await vscode.window.showQuickPick(CHOICES, {
    title: "JudgeLens: choose a judge",
    placeHolder: current ? `Now ${current.model}` : "Used for every dataset whose suite names none",
    ignoreFocusOut: true,
  });
  const judge = await choice?.ask(current);
  if (judge) await rememberJudge(judge);
  return judge;
}

async function askServer(current: ModelSpec | undefined): Promise<ModelSpec | undefined> {
  const address = await vscode.window.showInputBox({
    title: "JudgeLens: the server's address",
    prompt: "It usually ends in /v1.",
    placeHolder: "http://localhost:11434/v1",
    value: current?.baseUrl,
    ignoreFocusOut: true,
    validateInput: addressProblem,
  });
  if (address === undefined) return undefined;
  const judge = await askModel("openai-compatible", current, "");
  return judge && { ...judge, baseUrl: address.trim() };
}

async function askModel(
  provider: string,
  current: ModelSpec | undefined,
  usual: string,
): Promise<ModelSpec | undefined> {
  const prefix = `${provider}:`;
  const name = await vscode.window.showInputBox({
    title: "JudgeLens: the model",
    prompt: "Its name, as the provider spells it.",
    value: current?.model.startsWith(prefix) ? current.model.slice(prefix.length) : usual,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === "" ? "Enter the model's name." : undefined),
  });
  return name === undefined ? undefined : { model: prefix + name.trim() };
}
