import type { Model } from "../core/models/model";
import type { Transport } from "./transport";

export interface ModelOptions {
  /** `PROVIDER:MODEL`. */
  name: string;
  /** What the provider calls the model. */
  model: string;
  /** Without a slash at the end. */
  baseUrl: string;
  key: string | undefined;
  params: Record<string, unknown>;
  maxTokens: number | undefined;
  transport: Transport;
}

export interface Provider {
  /** Absent for a provider that reaches no server. */
  server?: {
    defaultBaseUrl?: string;
    keyVariable: string;
    keyRequired: boolean;
  };
  create(options: ModelOptions): Model;
}
