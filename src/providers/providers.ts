import type { ModelName } from "../core/models/model-name";
import { anthropic } from "./anthropic";
import { azure } from "./azure";
import { bedrock } from "./bedrock";
import { custom } from "./custom";
import { gemini } from "./gemini";
import { groq } from "./groq";
import { offline } from "./offline";
import { ollama } from "./ollama";
import { openai, openaiCompatible } from "./openai";
import type { Provider } from "./provider";
import { vscode } from "./vscode";

export const PROVIDERS: Record<ModelName["provider"], Provider> = {
  openai,
  "openai-compatible": openaiCompatible,
  azure,
  anthropic,
  bedrock,
  gemini,
  groq,
  ollama,
  vscode,
  offline,
  custom,
};
