// A scripted judge for every mode. A verdict depends on the text alone, and not on the order in
// which calls arrive, except that a row marked [waver] gets another one each time that it is asked.

import { hash } from "node:crypto";

export function numberOf(...parts: unknown[]): number {
  return hash("sha256", JSON.stringify(parts), "buffer").readUInt32BE();
}

export function verdict(model: string, text: string, schema, draw: number): string {
  const block = (name: string) =>
    new RegExp(`<<<${name} \\w{12}>>>\\n([^]*?)\\n<<<END`).exec(text)?.[1] ?? "";
  const turn = text.includes("[waver]") ? draw : 0;
  const lot = (...about: unknown[]) => numberOf(model, block("INPUT"), turn, ...about);
  const yes = (...about: unknown[]) => lot(block("ANSWER"), ...about) % 4 !== 0;

  function score(answer: string, criterion: string, { enum: levels, minimum, maximum }) {
    const [low, high] = levels ? [levels[0], levels.at(-1)] : [minimum ?? 1, maximum ?? 10];
    const tenths = (answer.includes("Dunno") ? 0 : 6) + (lot(answer, criterion) % 5);
    return low + Math.round(((high - low) * tenths) / 10);
  }

  function graded([name, { properties }]) {
    const scores = properties.score
      ? { score: score(block("ANSWER"), name, properties.score) }
      : {
          a: score(block("ANSWER A"), name, properties.a),
          b: score(block("ANSWER B"), name, properties.b),
        };
    return [name, { reason: properties.score ? "Why." : "Answer A differs.", ...scores }];
  }

  const idsOf = (part) => part.items.properties.id.enum;
  const cited = (key: string, wanted: boolean) => {
    const holds = wanted && block("CONTEXT 1") !== "";
    return { reason: "Why.", contexts: holds ? [1] : [], [key]: holds };
  };
  const parts = {
    criteria: (part) => Object.fromEntries(Object.entries(part.properties).map(graded)),
    feedback: () => "Say more.",
    fault: () => ({ reason: "Why.", turn: 2 }),
    done: () => false,
    message: () => `Tell me more about ${numberOf(text) % 1000}.`,
    missing: () => (yes("missing") ? [] : ["The days"]),
    unsupported: () => (yes("unsupported") ? [] : ["The cake"]),
    statements: (part) => idsOf(part).map((id) => ({ id, reason: "Why.", met: yes(id) })),
    contexts: (part) => idsOf(part).map((id) => ({ id, reason: "Why.", relevant: yes(id) })),
    claims: () =>
      block("ANSWER")
        .split(". ")
        .map((quote) => ({ text: quote, quote, ...cited("supported", yes(quote)) })),
    references: (part) =>
      idsOf(part).map((id) => ({
        id,
        statements: [{ text: "A fact.", ...cited("covered", yes("fact", id)) }],
      })),
  };
  const asked = Object.entries(schema.properties);
  return JSON.stringify(Object.fromEntries(asked.map(([key, part]) => [key, parts[key](part)])));
}
