// Replies that arrive in good order but hold no judgment. Asking again would only cost more.

import { CallError } from "../core/models/call-error";
import type { ModelReply } from "../core/models/model";
import { excerpt } from "../core/text";

function unusable(code: string, message: string, { text, usage }: ModelReply): CallError {
  return new CallError(code, "fail-row", message, { reply: text, usage });
}

export function cutOff(reply: ModelReply, cure = "Raise maxTokens in the suite."): CallError {
  return unusable("cut-off", `The judge's reply was cut off. ${cure}`, reply);
}

export function refused(reply: ModelReply, why: string): CallError {
  const message = `The judge refused this row (${excerpt(why, 200)}). Try another judge.`;
  return unusable("refused", message, reply);
}

export function unfinished(reply: ModelReply, why: string): CallError {
  const message = `The judge did not finish its reply (${excerpt(why, 200)}). Try again.`;
  return unusable("unfinished", message, reply);
}

export function unlessEmpty(reply: ModelReply): ModelReply {
  if (reply.text.trim() !== "") return reply;
  const message = "The judge's reply was empty. Try again, or check that the row fits its context.";
  throw unusable("empty-reply", message, reply);
}
