import { requireCustom } from "../core/custom/registry";
import { messageOf } from "../core/errors";
import { isObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import type { ModelReply, Usage } from "../core/models/model";
import type { Provider } from "./provider";

/** `custom:NAME` and `custom:NAME:MODEL`: a provider that a program has registered. */
export const custom: Provider = {
  title: "A program's own provider",
  create({ name, model: named, params, maxTokens }) {
    const [own = "", ...rest] = named.split(":");
    const model = rest.join(":");
    const provider = requireCustom("provider", own.trim());
    return {
      name,
      endpoint: name,
      identity: { name, version: provider.version, params },
      paid: provider.paid ?? true,
      async complete({ messages, schema }, context) {
        let reply: unknown;
        try {
          reply = await provider.complete({
            messages,
            schema,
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
        return readReply(reply, name);
      },
    };
  },
};

/** The clients of most APIs throw errors that carry the HTTP status. */
function classified(error: unknown, message: string): CallError {
  const status = isObject(error) && typeof error.status === "number" ? error.status : 0;
  if (status === 429) return new CallError("rate-limit", "retry", message);
  if (status >= 500) return new CallError("server", "retry", message);
  if (status === 401 || status === 403) return new CallError("auth", "stop-run", message);
  return new CallError("provider", "fail-row", message);
}

function readReply(reply: unknown, name: string): ModelReply {
  if (typeof reply === "string") return { text: reply };
  if (isObject(reply) && typeof reply.text === "string") {
    return { text: reply.text, usage: readUsage(reply.usage) };
  }
  const message = `${name} gave no text. Its complete must return a string, or { text }.`;
  throw new CallError("provider", "fail-row", message);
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
