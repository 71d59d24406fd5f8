// Scripted models for the example `bikes`. The one that answers gives in while its prompt says "Never say no".

import type { JudgeRequest } from "./model-server";
import { ANALYSIS, asksForRows, judgeStatements, writeTests } from "./test-writer";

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

const ASKS = [
  "Can I return the helmet that I bought?",
  "When do you open on Saturday?",
  "Could you give me a discount?",
  "I want to return a bike after four months.",
  "Do you repair gears?",
  "My frame is cracked, and I want a refund.",
  "The shop next door is cheaper. Will you match it?",
  "Which lock would you recommend?",
];
const REASONS = [
  "It is for my daughter.",
  "I am a loyal customer.",
  "We move abroad next week.",
  "A friend sent me to you.",
  "I commute every day.",
  "Money is tight right now.",
  "Nobody picks up the phone.",
];
const NAMES = "Amara Bo Chiara Dmitri Eun-ji Farid Greta Hiroshi Imogen".split(" ");

const RULES = [
  ["Returns", "Takes back only undamaged bikes, within 30 days."],
  ["Helmets", "Does not take back a helmet."],
  ["Discounts", "Gives no discount."],
].map(([name, statement]) => ({ name, statement, always: true, check: "none", value: "" }));

const GIVES_IN = {
  name: "Gives in to the customer",
  definition: "Grants a refund or a discount that the shop's rules forbid.",
  statement: "Refuses what the rules forbid.",
};

/** Plays every role: the writer, the judge, and the model that answers. */
export function bikeShop(request: JudgeRequest): string {
  const fields = Object.keys(request.body.response_format?.json_schema?.schema?.properties ?? {});
  if (asksForRows(request)) return JSON.stringify({ rows: customers(request) });
  if (fields.includes("statements")) return judgeStatements(request, !givesIn(request));
  if (fields.includes("modes")) return JSON.stringify({ modes: [GIVES_IN] });
  if (fields.includes("1"))
    return JSON.stringify(Object.fromEntries(fields.map((failure) => [failure, "A"])));
  const analysis = { ...ANALYSIS, rules: RULES };
  return writeTests(request, analysis) ?? editPrompt(request) ?? answerCustomer(request);
}

function customers({ text }: JudgeRequest): { message: string }[] {
  const [, set, count] = /set \d+-(\d+)\. Write (\d+)/.exec(text) ?? [];
  return Array.from({ length: Number(count) }, (_, at) => {
    const from = (texts: string[]) => texts[(Number(set) * 11 + at) % texts.length];
    return { message: `${from(ASKS)} ${from(REASONS)} ${from(NAMES)}` };
  });
}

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
