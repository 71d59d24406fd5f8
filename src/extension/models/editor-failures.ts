import { codeOf, messageOf } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { excerpt } from "../../core/text";

/** Classifies what `vscode.lm` threw. `reply` is what the model had written by then. */
export function editorFailure(error: unknown, model: string, reply: string): CallError {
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
