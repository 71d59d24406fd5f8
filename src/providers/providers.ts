import type { ProviderName } from "../core/models/model-name";
import { anthropic } from "./anthropic";
import { azure } from "./azure";
import { gemini } from "./gemini";
import { groq } from "./groq";
import { offline } from "./offline";
import { ollama } from "./ollama";
import { openai, openaiCompatible } from "./openai";
import type { Provider } from "./provider";
import { vscode } from "./vscode";

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai,
  "openai-compatible": openaiCompatible,
  azure,
  anthropic,
  gemini,
  groq,
  ollama,
  vscode,
  offline,
};
