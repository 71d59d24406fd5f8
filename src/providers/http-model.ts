import { isObject, type JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { hasImages, replyTo, requireImagesIn, systemTexts } from "../core/models/message-parts";
import type {
  Message,
  Model,
  ModelReply,
  ModelRequest,
  ToolDefinition,
} from "../core/models/model";
import { Adapter, type Tunables } from "./adapter";
import { ServerFailure, unlessEmpty } from "./failures";
import { partFailure, unexplained } from "./part-failures";
import type { ModelOptions } from "./provider";
import { withTools } from "./tools";

/** How one API is spoken. */
export interface Dialect extends Tunables {
  /** Tells it from another that the same model speaks, as each rejects other fields. */
  api?: string;
  /** The params to send, if they are not the user's as written. */
  params?: JsonObject;
  /** For an API that insists on a limit. */
  defaultMaxTokens?: number;
  /** The roles whose messages may hold images. */
  imageRoles: Message["role"][];
  /** The entries of the request's `tools`. */
  tools: (tools: ToolDefinition[]) => unknown[];
  /** The fields that say how they are to be used, where the API has any. */
  toolUse?: (request: ModelRequest) => JsonObject;
  /** `fields` holds the schema mode, the limit, the params and the tools. */
  call(messages: Message[], fields: JsonObject, signal: AbortSignal): Promise<ModelReply>;
}

export function httpModel(options: ModelOptions, dialect: Dialect): Model {
  const { name, model, baseUrl, api, params } = options;
  const headers = options.headers?.identity;
  const sentParams = dialect.params ?? params;
  const limitInParams = dialect.limitNames.some((limit) => typeof sentParams[limit] === "number");
  const maxTokens = options.maxTokens ?? (limitInParams ? undefined : dialect.defaultMaxTokens);
  const route = `${baseUrl} ${name} ${dialect.api ?? ""}`;
  const adapter = new Adapter(route, dialect, sentParams, maxTokens);
  return {
    name,
    endpoint: `${baseUrl} ${model}`,
    // Not maxTokens: raising it for a few cut-off rows must not buy all the others again.
    identity: { name, baseUrl, params, ...(api && { api }), ...(headers && { headers }) },
    // Even a server on this machine may be a proxy in front of a paid service.
    paid: true,
    get adaptations() {
      return adapter.changes;
    },
    async complete(request, { signal }) {
      const { messages, schema, tools, providerTools } = request;
      requireImagesIn(dialect.imageRoles, messages, name);
      const tuning = adapter.tune(schema);
      const offered = withTools(tuning.fields, tools, dialect.tools, providerTools);
      const fields = { ...dialect.toolUse?.(request), ...offered };
      try {
        const reply = await dialect.call(messages, fields, signal);
        // Calls are no answer to a request with a schema.
        if (schema && reply.toolCalls?.length) unlessEmpty({ ...reply, toolCalls: [] });
        return replyTo(request, reply);
      } catch (error) {
        if (!(error instanceof ServerFailure)) throw error;
        const sent = { images: hasImages(messages), tools: "tools" in fields };
        const ofPart = partFailure(error, sent, options);
        if (ofPart) throw ofPart;
        if (adapter.learn(error, tuning)) throw new CallError("rejected", "resend", error.message);
        throw unexplained(error, sent, name);
      }
    },
  };
}

/** Lifts the settings that params hold under `group`, so that they can be written either way. */
export function ungroup(params: JsonObject, group: string): JsonObject {
  const { [group]: settings, ...rest } = params;
  return isObject(settings) ? { ...rest, ...settings } : rest;
}

/** Puts every field under `group`, but for those that the API wants at the top. */
export function regroup(fields: JsonObject, group: string, atTop: string[]): JsonObject {
  const entries = Object.entries(fields);
  return {
    ...Object.fromEntries(entries.filter(([name]) => atTop.includes(name))),
    [group]: Object.fromEntries(entries.filter(([name]) => !atTop.includes(name))),
  };
}

/** For APIs that take the system prompt apart from the turns. */
export function splitSystem(messages: Message[]): { system: string; turns: Message[] } {
  const system = systemTexts(messages);
  return { system: system.join("\n\n"), turns: messages.filter(({ role }) => role !== "system") };
}
