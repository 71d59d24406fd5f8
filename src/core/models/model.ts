import type { Price } from "../spending/price";
import type { ExtraHeaders } from "./headers";

export interface Image {
  /** An address, which only the provider fetches, or a `data:` URL. Until the call, a reference stands for that. */
  url: string;
  /** Where it stands in its message's text, as an offset. */
  at: number;
  /** As OpenAI has it: `low`, `high` or `auto`. */
  detail?: string;
}

export interface ToolCall {
  /** Ties the call to its result. It is made up where the provider gives none. */
  id: string;
  name: string;
  /** As JSON text, exactly as the model wrote it. */
  arguments: string;
}

export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  /** In their order. */
  images?: Image[];
  /** What an assistant's message asks for. */
  toolCalls?: ToolCall[];
  /** The call that a tool's message answers. */
  toolCallId?: string;
  /** The `resend` of the reply that an assistant's message repeats. */
  resend?: unknown;
}

export type JsonSchema = Record<string, unknown>;

/** A function that a model may call. */
export interface ToolDefinition {
  name: string;
  description?: string;
  parameters?: JsonSchema;
  strict?: boolean;
}

/** Whether the model may, must not or must call a tool, or which one it must call. */
export type ToolChoice = "auto" | "none" | "required" | { name: string };

export interface ModelRequest {
  messages: Message[];
  /** The shape that the reply must have. A target's reply is any text. */
  schema?: JsonSchema;
  tools?: ToolDefinition[];
  /** Tools that the provider runs itself, in its own form. */
  providerTools?: unknown[];
  toolChoice?: Exclude<ToolChoice, "auto">;
  /** At most one call in a reply. */
  parallelCalls?: false;
  /** For estimates, where a reply is far longer than its schema. It is not sent. */
  replyTokens?: number;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** The parts of the input that the provider read from its own cache, and wrote to it. */
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** In US dollars, where a program says what it spent. */
  cost?: number;
}

/** What a reply may hold beside its text. */
export interface ReplyExtras {
  toolCalls?: ToolCall[];
  /** The reasoning, where the API gives it apart from the text. */
  thinking?: string;
  /** What the provider wants back with the results of the calls, such as signed thinking. */
  resend?: unknown;
}

export interface ModelReply extends ReplyExtras {
  text: string;
  /** Absent when the server does not say. */
  usage?: Usage;
}

/** A model as a suite or a flag names it. */
export interface ModelSpec {
  /** `PROVIDER:MODEL`, or `offline`. */
  model: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  headers?: ExtraHeaders;
  /** The longest reply, thinking included. */
  maxTokens?: number;
  params?: Record<string, unknown>;
}

export interface CallContext {
  signal: AbortSignal;
  /** A reply worked out by rule of thumb, which is all that the offline judge has. */
  heuristicReply?: () => unknown;
}

/** What every kind of model has. */
export interface Endpoint {
  /** `PROVIDER:MODEL`, or `offline`. */
  name: string;
  /** The address and the model. Models with the same one share a limiter. */
  endpoint: string;
  /** Everything but the request that shapes a reply. It goes into cache keys, and holds no key. */
  identity: unknown;
  /** Whether a call may cost money. */
  paid: boolean;
  /** Its price in the built-in table at that time. */
  listPrice?: (now: number) => Price | undefined;
  /** The most calls at once that the provider bears, whatever the run asks for. */
  maxConcurrency?: number;
  /** Its calls are counted, but the tokens and money that they take cannot be seen. */
  unmetered?: boolean;
  /** An unmetered program that tells, after each call, what the call took. */
  reportsUsage?: boolean;
  /** In place of the run's own. */
  timeoutSeconds?: number;
}

export interface Model extends Endpoint {
  /** What was changed in requests because the server rejected it, each as a sentence. */
  readonly adaptations?: readonly string[];
  /** How its outputs may differ from those that the author's prompt gets elsewhere. */
  readonly targetCaveats?: readonly string[];
  /** Makes one call, and throws a `CallError` if it fails. Retries are the engine's job. */
  complete(request: ModelRequest, context: CallContext): Promise<ModelReply>;
}

export interface Embeddings {
  /** One for each text, in their order. */
  vectors: Float32Array[];
  usage?: Usage;
}

export interface EmbeddingModel extends Endpoint {
  /** The most that one call carries. */
  batchLimit: { texts: number; bytes: number };
  /** Makes one call, and throws a `CallError` if it fails. No text may be empty. */
  embed(texts: string[], signal: AbortSignal): Promise<Embeddings>;
}

export const OFFLINE = "offline";

/** In place of a judge: rows are scored by their checks and metrics alone. */
export const NO_JUDGE = "none";

export function describeJudge({ model }: ModelSpec): string {
  if (model === OFFLINE) return "offline heuristic";
  return model === NO_JUDGE ? "no judge" : model;
}
