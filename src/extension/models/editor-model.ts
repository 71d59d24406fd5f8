import * as vscode from "vscode";
import { codeOf, messageOf } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import type { Model, ModelReply, ModelRequest, ModelSpec } from "../../core/models/model";
import { formatCount } from "../../core/runs/wording";
import { excerpt } from "../../core/text";
import { findEditorModel } from "./editor-models";

/** These models are meant for chat, and their providers block an extension that floods them. */
const MAX_CONCURRENCY = 2;
const JUSTIFICATION = "JudgeLens sends it the rows of your dataset to be judged.";

/** The `vscode:ID` provider. */
export async function editorModel(spec: ModelSpec, id: string): Promise<Model> {
  const chat = await findEditorModel(id);
  const params = spec.params ?? {};
  let refusal: CallError | undefined;
  return {
    name: spec.model,
    endpoint: `vscode ${chat.vendor} ${chat.id}`,
    identity: { name: spec.model, vendor: chat.vendor, version: chat.version, params },
    // Calls count against a subscription's quota.
    paid: true,
    maxConcurrency: MAX_CONCURRENCY,
    async complete(request, { signal }) {
      // A user who has refused consent must not be asked again by a call that was already due.
      if (refusal) throw refusal;
      const cancellation = new vscode.CancellationTokenSource();
      const cancel = (): void => cancellation.cancel();
      signal.addEventListener("abort", cancel);
      try {
        return await ask(chat, spec, request, cancellation.token);
      } catch (error) {
        if (error instanceof CallError && error.remedy === "stop-run") refusal = error;
        throw error;
      } finally {
        signal.removeEventListener("abort", cancel);
        cancellation.dispose();
      }
    },
  };
}

async function ask(
  chat: vscode.LanguageModelChat,
  { model, params, maxTokens }: ModelSpec,
  request: ModelRequest,
  token: vscode.CancellationToken,
): Promise<ModelReply> {
  const messages = chatMessages(request);
  const modelOptions = { ...params, ...(maxTokens !== undefined && { max_tokens: maxTokens }) };
  let text = "";
  try {
    const counts = await Promise.all(messages.map(async (one) => chat.countTokens(one, token)));
    const inputTokens = counts.reduce((sum, count) => sum + count, 0);
    // A provider may otherwise drop part of the row without saying so.
    if (inputTokens > chat.maxInputTokens) throw tooLong(model, inputTokens, chat.maxInputTokens);
    if (token.isCancellationRequested) throw new vscode.CancellationError();

    const options = { justification: JUSTIFICATION, modelOptions };
    const response = await chat.sendRequest(messages, options, token);
    for await (const part of response.text) text += part;

    // The reply is paid for, and must outlive a failure to count it.
    const outputTokens = await chat.countTokens(text, token).then(Number, () => undefined);
    const usage = outputTokens === undefined ? undefined : { inputTokens, outputTokens };
    if (text.trim() !== "") return { text, usage };
    const message = "The judge's reply was empty. Try again, or try another judge.";
    throw new CallError("empty-reply", "fail-row", message, { reply: text, usage });
  } catch (error) {
    throw editorFailure(error, model, text);
  }
}

/** There is no system role and no schema mode, so both go into a first user message. */
function chatMessages({ messages, schema }: ModelRequest): vscode.LanguageModelChatMessage[] {
  const rules = [
    ...messages.filter(({ role }) => role === "system").map(({ content }) => content),
    ...(schema ? [`Your reply must fit this JSON Schema:\n${JSON.stringify(schema)}`] : []),
  ];
  const turns = messages
    .filter(({ role }) => role !== "system")
    .map(({ role, content }) =>
      role === "user"
        ? vscode.LanguageModelChatMessage.User(content)
        : vscode.LanguageModelChatMessage.Assistant(content),
    );
  if (rules.length === 0) return turns;
  return [vscode.LanguageModelChatMessage.User(rules.join("\n\n")), ...turns];
}

function tooLong(model: string, tokens: number, limit: number): CallError {
  const message = `The row takes ${formatCount(tokens)} tokens, and ${model} reads at most ${formatCount(limit)}. Shorten it, or choose a judge with a longer context.`;
  return new CallError("too-long", "fail-row", message);
}

/** Classifies what `vscode.lm` threw. `reply` is what the model had written by then. */
function editorFailure(error: unknown, model: string, reply: string): CallError {
  if (error instanceof CallError) return error;
  const said = excerpt(messageOf(error), 300);
  // The editor's own errors have a code. Copilot's have a name, and may come as a cause.
  const kinds = [error, error instanceof Error ? error.cause : undefined].flatMap((one) =>
    one instanceof Error ? [codeOf(one), one.name] : [],
  );

  if (kinds.includes("NoPermissions")) {
    const message = `JudgeLens is not allowed to use ${model}. Run again and allow it, or grant it under Accounts > Manage Language Model Access.`;
    return new CallError("consent", "stop-run", message);
  }
  if (kinds.includes("NotFound")) {
    const message = `The editor no longer has ${model} (${said}). Choose another judge.`;
    return new CallError("model-not-found", "stop-run", message);
  }
  if (kinds.includes("ChatRateLimited")) {
    const message = `${model} limits the rate of calls (${said}). Run again later.`;
    return new CallError("rate-limit", "retry", message, { stopsRunIfLasting: true });
  }
  if (kinds.includes("ChatQuotaExceeded") || kinds.includes("Blocked")) {
    const message = `${model} takes no more calls for now (${said}). Run again later, or choose another judge.`;
    return new CallError("quota", "stop-run", message);
  }
  const message = `${model} failed (${said}). Try again.`;
  return new CallError("server", "retry", message, { reply: reply || undefined });
}
