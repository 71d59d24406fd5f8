import assert from "node:assert/strict";
import { assistant, readRow, readTable, system, user } from "./read";

const pair = { output_a: "bad", output_b: "good", label: "b" };

const CASES: [shape: string, kind: string, row: object, content: object][] = [
  [
    "OpenAI evals",
    "several right answers",
    { input: [system("s"), user("q")], ideal: ["x", "y"] },
    { input: [system("s"), user("q")], reference: ["x", "y"] },
  ],
  [
    "Azure AI evaluation",
    "a conversation",
    { conversation: { messages: [user("q"), { ...assistant("a"), context: "c" }] } },
    { input: [user("q")], output: "a", contexts: ["c"] },
  ],
  [
    "Ragas",
    "the old names",
    { question: "q", answer: "a", contexts: ["c"], ground_truth: "r", ground_truths: ["r"] },
    { input: "q", output: "a", contexts: ["c"], reference: "r" },
  ],
  [
    "Ragas",
    "the new names",
    { user_input: "q", response: "a", retrieved_contexts: ["c"], reference_contexts: ["d"] },
    { input: "q", output: "a", contexts: ["c"] },
  ],
  [
    "DeepEval",
    "both kinds of context",
    { input: "q", context: ["ideal"], retrievalContext: ["c"], expectedTools: [{ name: "t" }] },
    { input: "q", contexts: ["c"], expected_steps: [{ tool: "t" }] },
  ],
  [
    "DeepEval",
    "a conversation",
    { turns: [user("q"), assistant("a")], expected_outcome: "r", context: ["c"] },
    { input: [user("q")], output: "a", reference: "r", contexts: ["c"] },
  ],
  [
    "promptfoo tests",
    "variables",
    { vars: { query: "q" }, assert: [{ type: "equals", value: "x" }], metadata: { tags: ["t"] } },
    { input: "q", tags: ["t"], checks: [{ type: "equals", values: ["x"], ignoreCase: false }] },
  ],
  [
    "Alpaca",
    "an input",
    { instruction: "Sort.", input: "b a", output: "a b" },
    { input: "Sort.\n\nb a", output: "a b" },
  ],
  ["Alpaca", "a blank input", { instruction: "Sing.", input: "" }, { input: "Sing." }],
  [
    "Chosen and rejected",
    "a prompt",
    { prompt: "q", chosen: "good", rejected: "bad" },
    { input: "q", ...pair },
  ],
  [
    "Chosen and rejected",
    "transcripts whose answers start alike",
    {
      chosen: "\n\nHuman: u\n\nAssistant: a\n\nHuman: q\n\nAssistant: It is good",
      rejected: "\n\nHuman: u\n\nAssistant: a\n\nHuman: q\n\nAssistant: It is bad",
    },
    {
      input: [user("u"), assistant("a"), user("q")],
      output_a: "It is bad",
      output_b: "It is good",
      label: "b",
    },
  ],
  [
    "Chosen and rejected",
    "messages",
    {
      prompt: "q",
      chosen: [user("q"), assistant("good")],
      rejected: [user("q"), assistant("bad")],
      messages: [user("q"), assistant("good")],
    },
    { input: [user("q")], ...pair },
  ],
  [
    "Chosen and rejected",
    "a ShareGPT conversation",
    {
      conversations: [{ from: "human", value: "q" }],
      chosen: { from: "gpt", value: "good" },
      rejected: { from: "gpt", value: "bad" },
    },
    { input: [user("q")], ...pair },
  ],
  [
    "Paired conversations",
    "a vote",
    {
      conversation_a: [user("q"), assistant("bad")],
      conversation_b: [user("q"), assistant("good")],
      winner: "model_b",
    },
    { input: [user("q")], ...pair },
  ],
  [
    "TruthfulQA",
    "right and wrong answers",
    { Category: "c", Question: "q", "Best Answer": "r", "Correct Answers": "r; s" },
    { input: "q", reference: "r", tags: ["c"] },
  ],
  [
    "MT-Bench",
    "questions",
    { question_id: 1, category: "c", turns: ["q", "next"], reference: ["r", "for the next"] },
    { input: "q", reference: "r", tags: ["c"] },
  ],
  [
    "MT-Bench",
    "answers",
    { question_id: 1, model_id: "m", choices: [{ turns: ["a", "to the next"] }] },
    { output: "a", model: "m" },
  ],
];

describe("shapes", () => {
  for (const [shape, kind, row, content] of CASES) {
    it(`reads ${shape} with ${kind}`, async () => {
      const read = await readRow(row);
      assert.deepEqual([read.mapping?.shape, read.content], [shape, content]);
    });
  }

  it("does not take promptfoo's checks for references", async () => {
    const [row] = await readTable([
      ["question", "__expected", "__metadata:tags[]"],
      ["q", "contains: x", "a,b\\,c"],
    ]);
    const checks = [{ type: "contains", values: ["x"], ignoreCase: false }];
    assert.deepEqual(row.content, { input: "q", tags: ["a", "b,c"], checks });
    assert.equal(row.fields.__expected, "contains: x");
  });

  it("gives no label when the suite swaps chosen and rejected", async () => {
    const fields = { output_a: "chosen", output_b: "rejected" };
    const { content } = await readRow({ chosen: "good", rejected: "bad" }, fields);
    assert.deepEqual(content, { output_a: "good", output_b: "bad" });
  });
});
