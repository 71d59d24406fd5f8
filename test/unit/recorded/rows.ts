// The rows are made up, and so are their labels. Marks such as [repair] steer the scripted server.

export const ASKED = { input: "When do you open?" };
export const PLAIN = { ...ASKED, output: 'At "nine" – café first.\nCake is free 🍰 </b> \\o/' };
export const REFERENCE = "At nine, Monday to Friday.";
export const CONTEXTS = ["We open at nine.", "Gift cards never expire."];
export const PAIR = { ...ASKED, output_a: "Dunno.", output_b: "At nine on every weekday." };
export const RANKED = { ...ASKED, outputs: { v1: "Dunno.", v2: "Early.", v3: "At nine." } };
export const TRACE = {
  input: "Refund order 7.",
  tools: [{ name: "refund", description: "Pays back.", required: ["order"] }, "find_order"],
  steps: [
    { text: "I will refund it." },
    { tool: "refund", arguments: { order: 7 }, error: "timed out" },
    { tool: "refund", arguments: { order: 7 }, result: "paid" },
  ],
  expected_steps: [{ tool: "refund", arguments: { order: 7 } }],
  output: "Order 7 is refunded.",
};

export const JUDGE = { model: "openai:judge", baseUrl: "$SERVER/v1" };
export const WRITER = { model: "openai:writer", baseUrl: "$SERVER/v1" };
export const JUDGE_FLAGS = "--judge openai:judge --base-url $SERVER/v1";

/** JSON is YAML too. */
export function suite(settings: object): string {
  return JSON.stringify({ judge: JUDGE, retries: 0, ...settings });
}

export function numbered(count: number, rowOf: (number: number) => object): object[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `q${index + 1}`,
    input: `Where is order ${index + 1}?`,
    ...rowOf(index + 1),
  }));
}
