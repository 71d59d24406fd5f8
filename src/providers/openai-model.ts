// Chooses between Chat Completions and the Responses API. Only a server can say which of them a
// model needs: gateways serve more than OpenAI does, and a deployment's name hides its model.

import { CallError } from "../core/models/call-error";
import type { Model, ModelRequest } from "../core/models/model";
import { ServerFailure } from "./failures";
import { type Dialect, httpModel } from "./http-model";
import type { ModelOptions } from "./provider";

const NEEDS_RESPONSES =
  /v1\/responses|(only|use)[\w ]{0,30} responses API|not a chat model|chatCompletion operation does not work|requested operation is unsupported/i;

/** Which requests go to the Responses API. `never`: the server has turned out to lack it. */
type Use = "always" | "with tools" | "never";

const useByEndpoint = new Map<string, Use>();

export function openaiModel(options: ModelOptions, chat: Dialect, responses: Dialect): Model {
  if (options.api === "responses") return httpModel(options, responses);

  const endpoint = `${options.baseUrl} ${options.name}`;
  const resend = (use: Use, { message }: ServerFailure): CallError => {
    useByEndpoint.set(endpoint, use);
    return new CallError("rejected", "resend", message);
  };
  const viaChat = modelThat(options, chat, (failure, hadTools) => {
    const { status, message } = failure.fault;
    const use = useByEndpoint.get(endpoint);
    if (use === "never" || ![400, 404].includes(status) || !NEEDS_RESPONSES.test(message)) {
      return failure;
    }
    const onlyTools = hadTools && use !== "always" && /\btools\b/i.test(message);
    return resend(onlyTools ? "with tools" : "always", failure);
  });
  const viaResponses = modelThat(options, responses, (failure) =>
    [404, 405].includes(failure.fault.status) ? resend("never", failure) : failure,
  );
  const offersTools = ({ tools, providerTools }: ModelRequest): boolean =>
    [tools, providerTools, options.params.tools].flat().some(Boolean);

  return {
    ...viaChat,
    get adaptations() {
      const use = useByEndpoint.get(endpoint) ?? "never";
      const ofChat = viaChat.adaptations ?? [];
      if (use === "never") return ofChat;
      const requests = use === "always" ? "requests" : "requests with tools";
      const change = `The server rejected Chat Completions, so ${requests} use the Responses API.`;
      return [...new Set([...ofChat, change, ...(viaResponses.adaptations ?? [])])];
    },
    complete(request, context) {
      const use = useByEndpoint.get(endpoint);
      const needed = use === "always" || (use === "with tools" && offersTools(request));
      return (needed ? viaResponses : viaChat).complete(request, context);
    },
  };
}

/** `onFailure` comes before the adapter, which would drop the parameter that an error names. */
function modelThat(
  options: ModelOptions,
  dialect: Dialect,
  onFailure: (failure: ServerFailure, hadTools: boolean) => CallError,
): Model {
  return httpModel(options, {
    ...dialect,
    call: (messages, fields, signal) =>
      dialect.call(messages, fields, signal).catch((error: unknown) => {
        throw error instanceof ServerFailure ? onFailure(error, "tools" in fields) : error;
      }),
  });
}
