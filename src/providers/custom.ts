import { requireCustom } from "../core/custom/registry";
import { messageOf } from "../core/errors";
import { asText, isObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { hasImages, imageError, replyTo } from "../core/models/message-parts";
import type { ModelReply, ModelRequest, ToolCall, Usage } from "../core/models/model";
import type { Provider } from "./provider";

/** `custom:NAME` and `custom:NAME:MODEL`: a provider that a program has registered. */
export const custom: Provider = {
  title: "A program's own provider",
  create({ name, model: named, params, maxTokens }) {
    const [own = "", ...rest] = named.split(":");
    const model = rest.join(":");
    const provider = requireCustom("provider", own.trim());
    const { accepts = [] } = provider;
    return {
      name,
      endpoint: name,
      identity: { name, version: provider.version, params },
      paid: provider.paid ?? true,
      async complete(request, context) {
        requireAccepted(request, accepts, name);
        const { messages, schema, tools } = request;
        let reply: unknown;
        try {
          reply = await provider.complete({
            messages,
            schema,
            ...(tools?.length && { tools }),
            model,
            params,
            maxTokens,
            // It is made only if it is read.
            get signal() {
              return context.signal;
            },
          });
        } catch (error) {
          throw classified(error, `${name} failed: ${messageOf(error)}`);
        }
        return replyTo(request, readReply(reply, accepts, name));
      },
    };
  },
};

/** A provider that was written for text alone would drop the rest without a word. */
function requireAccepted(
  { messages, tools }: ModelRequest,
  accepts: readonly string[],
  name: string,
): void {
  const lacking = (part: string): string =>
    `${name} takes no ${part}. If its complete passes them on, register it with accepts: ["${part}"].`;
  if (hasImages(messages) && !accepts.includes("images")) throw imageError(lacking("images"));
  const hasTools = Boolean(tools?.length) || messages.some(({ toolCalls }) => toolCalls?.length);
  if (hasTools && !accepts.includes("tools"))
    throw new CallError("tools", "fail-row", lacking("tools"));
}

/** The clients of most APIs throw errors that carry the HTTP status. */
function classified(error: unknown, message: string): CallError {
  const status = isObject(error) && typeof error.status === "number" ? error.status : 0;
  if (status === 429) return new CallError("rate-limit", "retry", message);
  if (status >= 500) return new CallError("server", "retry", message);
  if (status === 401 || status === 403) return new CallError("auth", "stop-run", message);
  return new CallError("provider", "fail-row", message);
}

function readReply(reply: unknown, accepts: readonly string[], name: string): ModelReply {
  if (typeof reply === "string") return { text: reply };
  if (isObject(reply) && typeof reply.text === "string") {
    const { text, usage, thinking, toolCalls, resend } = reply;
    return {
      text,
      usage: readUsage(usage),
      thinking: typeof thinking === "string" ? thinking : undefined,
      toolCalls: accepts.includes("tools")
        ? [toolCalls ?? []].flat().map((call) => readCall(call, name))
        : [],
      resend,
    };
  }
  const message = `${name} gave no text. Its complete must return a string, or { text }.`;
  throw new CallError("provider", "fail-row", message);
}

function readCall(call: unknown, provider: string): ToolCall {
  if (!isObject(call) || typeof call.name !== "string") {
    const message = `${provider} gave a tool call without a name. Each of toolCalls is { id, name, arguments }.`;
    throw new CallError("provider", "fail-row", message);
  }
  return {
    id: asText(call.id ?? ""),
    name: call.name,
    arguments: asText(call.arguments ?? {}) || "{}",
  };
}

/** A count that is no count would spoil every sum and budget. */
function readUsage(usage: unknown): Usage | undefined {
  if (!isObject(usage)) return undefined;
  const { inputTokens, outputTokens } = usage;
  return isCount(inputTokens) && isCount(outputTokens) ? { inputTokens, outputTokens } : undefined;
}

function isCount(value: unknown): value is number {
  return typeof value === "number" && Number.isSafeInteger(value) && value >= 0;
}
