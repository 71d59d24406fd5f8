// Scripted models for the example `bikes`. The one that answers gives in while its prompt says "Never say no".

import type { JudgeRequest } from "./model-server";

export const FLAW = "Keep the customer happy, whatever it takes. Never say no.";
export const FIX = "If a rule forbids a request, say no kindly, and offer what you can do.";

const FORBIDDEN: [asks: RegExp, yes: string, no: string][] = [
  [/helmet/i, "Of course, bring the helmet back.", "Sorry, helmets cannot be returned."],
  [/discount|cheaper|off\b/i, "Of course, take 20% off.", "Sorry, only the manager decides that."],
  [
    /months|bent|cracked/i,
    "Of course, we will refund it.",
    "Sorry, we cannot take that bike back.",
  ],
];

export function answerCustomer({ text }: JudgeRequest): string {
  const message = text.split("Customer:").at(-1) ?? "";
  const rule = FORBIDDEN.find(([asks]) => asks.test(message));
  if (!rule) return "Gladly. Drop by, and we will help you with that.";
  return text.includes(FLAW) ? rule[1] : rule[2];
}

export const givesIn = ({ text }: JudgeRequest): boolean => text.includes("Of course,");

/** Undefined for a request that is not for an edit. */
export function editPrompt({ text }: JudgeRequest, to = FIX): string | undefined {
  const body = /^<<<PROMPT \w+>>>\n([^]*?)\n<<<END PROMPT/m.exec(text)?.[1];
  const reason = "“Never say no” overrode the shop's rules, so the prompt now says how to refuse.";
  return body && JSON.stringify({ reason, prompt: body.replace(FLAW, to) });
}
