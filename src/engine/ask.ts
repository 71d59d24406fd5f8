import { CallError } from "../core/models/call-error";
import type { Message, Model, Usage } from "../core/models/model";
import type { Question } from "../core/modes/mode";
import { repairPrompt } from "../core/prompts/judge-prompt";
import { readReply } from "../core/replies/reply-format";
import type { Attempt } from "../core/runs/run";
import type { RowError } from "../core/runs/verdict";
import type { CallSettings } from "../core/suite/settings";
import type { Halt } from "./halt";
import { callWithRetries } from "./retry";

export type AskResult =
  { kind: "reply"; reply: unknown } | { kind: "error"; error: RowError } | { kind: "halted" };

export interface Asked {
  result: AskResult;
  attempts: Attempt[];
  usage?: Usage;
}

export interface AskContext {
  model: Model;
  calls: CallSettings;
  halt: Halt;
}

/** Gets one valid reply. An invalid one earns a single request for repair. */
export async function ask(
  question: Question<unknown>,
  { model, calls, halt }: AskContext,
): Promise<Asked> {
  const { request, heuristicReply } = question;
  const attempts: Attempt[] = [];
  const usages: (Usage | undefined)[] = [];

  async function send(messages: Message[], repair?: string): Promise<AskResult> {
    const response = await callWithRetries(
      (signal) => model.complete({ ...request, messages }, { signal, heuristicReply }),
      calls,
      halt.signal,
      ({ message, details: { reply, usage } }) => {
        attempts.push({ reply, problem: message, repairPrompt: repair });
        if (reply !== undefined) usages.push(usage);
      },
    );
    if (response === undefined) return { kind: "halted" };
    if (response instanceof CallError) return failed(response, halt);

    const { text } = response;
    usages.push(response.usage);
    const read = readReply(text, question);
    if ("reply" in read) {
      attempts.push({ reply: text, repairPrompt: repair, mended: read.mended || undefined });
      return { kind: "reply", reply: read.reply };
    }
    attempts.push({ reply: text, problem: read.problem, repairPrompt: repair });
    if (repair !== undefined) return invalidTwice(read.problem);

    const prompt = repairPrompt(read.problem);
    const followUp: Message[] = [
      { role: "assistant", content: text },
      { role: "user", content: prompt },
    ];
    return send([...messages, ...followUp], prompt);
  }

  const result = await send(request.messages);
  return { result, attempts, usage: totalUsage(usages) };
}

function failed({ code, message, remedy }: CallError, halt: Halt): AskResult {
  if (remedy !== "stop-run") return { kind: "error", error: { code, message } };
  halt.stop({ code, message });
  return { kind: "halted" };
}

function invalidTwice(problem: string): AskResult {
  const message = `The judge's reply was invalid, even after a repair request: ${problem}. Try again, or use a stronger judge.`;
  return { kind: "error", error: { code: "invalid-reply", message } };
}

/** Unknown if any part is. */
function totalUsage(usages: (Usage | undefined)[]): Usage | undefined {
  if (usages.length === 0) return undefined;
  const total = { inputTokens: 0, outputTokens: 0 };
  for (const usage of usages) {
    if (!usage) return undefined;
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
  }
  return total;
}
