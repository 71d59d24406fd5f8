import type { JsonObject } from "../core/json";
import type { Model } from "../core/models/model";
import type { ListedModel } from "./listed-model";
import type { Transport } from "./transport";

/** A model's extra headers. */
export interface SentHeaders {
  /** By lower-case name. They win over the provider's own. */
  values: Record<string, string>;
  secrets: string[];
  /** A digest of each that is no secret, as it may choose a backend or turn on a feature. */
  identity: Record<string, string> | undefined;
}

export interface ModelOptions {
  /** `PROVIDER:MODEL`. */
  name: string;
  /** What the provider calls the model. */
  model: string;
  /** Without a slash at the end. */
  baseUrl: string;
  /** The address asks for OpenAI's Responses API. */
  api?: "responses";
  key: string | undefined;
  headers?: SentHeaders;
  params: Record<string, unknown>;
  maxTokens: number | undefined;
  transport: Transport;
}

/** How a server tells which models it has, which costs no tokens. */
export interface Catalog {
  url(options: ModelOptions): string;
  /** Undefined if the body is not such a list. */
  read(body: JsonObject): ListedModel[] | undefined;
  /** Where to ask about a model that the list leaves out, as it may be an alias. */
  aliasUrl?(options: ModelOptions): string;
  /** The name under which the list shows a model. */
  listedAs?(model: string): string;
  /** The names that calls use are the user's own, and are in no list. */
  hidesNames?: boolean;
}

export interface Server {
  defaultBaseUrl?: string;
  /** In place of the default, for a provider with an address in each region. */
  regionalBaseUrl?(model: string): string;
  /** For a provider without a default. */
  exampleBaseUrl?: string;
  keyVariable: string;
  /** Whether the provider's own service needs a key. */
  keyRequired: boolean;
  /** Hosts that need a key, besides the default one. */
  keyedHosts?: RegExp;
  /** The provider's own origins, besides the default one. */
  ownOrigins?: RegExp;
  /** A query parameter that an address may carry. It is moved to the model's params. */
  addressParam?: string;
  /** Whether an address that ends in `/responses` asks for that API. */
  hasResponses?: boolean;
  /** Brings the ways of writing an address to one. */
  normalize?(baseUrl: string): string;
  headers(key: string | undefined): Record<string, string>;
  catalog: Catalog;
}

/** A server that does not tell which models it has. */
export interface UnlistedServer extends Omit<Server, "catalog"> {
  /** Spends no tokens. Says what was confirmed, or throws a `CallError`. */
  probe(options: ModelOptions, signal: AbortSignal): Promise<string>;
}

export interface Provider {
  title: string;
  exampleModel?: string;
  /** Absent for a provider that reaches no server. */
  server?: Server | UnlistedServer;
  create(options: ModelOptions): Model;
}
