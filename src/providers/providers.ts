import type { ProviderName } from "../core/models/model-name";
import { offline } from "./offline";
import { openai, openaiCompatible } from "./openai";
import type { Provider } from "./provider";

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai,
  "openai-compatible": openaiCompatible,
  offline,
};
