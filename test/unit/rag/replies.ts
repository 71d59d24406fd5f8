// One worked row, and the parts of a judge's reply about it.

export const ROW = {
  id: "returns",
  input: "How do returns work?",
  output: "You have 30 days. Returns are free, and refunds take 2 days. We also send a voucher.",
  contexts: [
    "Our shops open at nine.",
    "Goods can be returned within 30 days.",
    "Gift cards never expire.",
    "Return postage is free. Refunds take 5 days.",
  ],
  reference: "Return within 30 days, free of charge, with the receipt.",
};

export function claim(text: string, supported: unknown, contexts: unknown[] = [], quote = text) {
  return { text, quote, reason: "Why.", contexts, supported };
}

export function relevance(...verdicts: unknown[]) {
  return verdicts.map((relevant, index) => ({ id: index + 1, reason: "Why.", relevant }));
}

export function statement(text: string, ...contexts: number[]) {
  return { text, reason: "Why.", contexts, covered: contexts.length > 0 };
}

export function graded(score: number, name = "answer relevance") {
  return { [name]: { reason: "Why.", score } };
}

/** Faithfulness 2/4; relevance 9/9; precision (1/2 + 2/4) / 2 = 1/2; recall 2/3. */
export const REPLY = {
  claims: [
    claim("Goods can be returned for 30 days.", true, [2], "You have 30 days"),
    claim("Returns are free.", true, [4], "Returns are free"),
    claim("Refunds take 2 days.", false, [4], "refunds take 2 days"),
    claim("A voucher is sent.", false, [], "We also send a voucher"),
  ],
  contexts: relevance(false, true, false, true),
  references: [
    {
      id: 1,
      statements: [
        statement("The limit is 30 days.", 2),
        statement("Returns are free.", 4),
        statement("A receipt is needed."),
      ],
    },
  ],
  criteria: graded(10),
  feedback: "It invents terms.",
};

/** The worked reply with `changes`, cut down to the parts that the request's schema asks for. */
export function replying(changes: object = {}) {
  const whole = { ...REPLY, ...changes };
  return (request) =>
    JSON.stringify(Object.fromEntries(askedOf(request).map((key) => [key, whole[key]])));
}

export function askedOf(request): string[] {
  return Object.keys(request.body.response_format.json_schema.schema.properties);
}
