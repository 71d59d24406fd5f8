import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { parse as parseYaml } from "yaml";
import { judgelens } from "../harness/command";
import { corpusFile } from "./corpus";

const textCheck = (type, value) => ({ [type]: value });
const PROMPT_FILE = /\.(prompty|prompt|prompt\.yml)$/;
const COMPARED = `input output reference contexts output_a output_b outputs steps expected_steps
  rubric checks model label tags`.split(/\s+/);

// These readers share no code with the product's.
const json = (text) => JSON.parse(text);
const lines = (text) => text.split("\n").filter(Boolean).map(json);

function csv(text) {
  const table = [[]];
  for (const [, quoted, bare, end] of `${text.trimEnd()}\n`.matchAll(
    /(?:"((?:[^"]|"")*)"|([^,\r\n]*))(,|\r?\n)/g,
  )) {
    table.at(-1).push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== ",") table.push([]);
  }
  const [header, ...rows] = table.slice(0, -1);
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

const message = (role, content) => ({ role, content });
const step = (tool, args) => ({ tool, arguments: JSON.stringify(args) });

function chat(messages) {
  const asked = messages.findLastIndex(({ role }) => role === "user") + 1;
  assert.equal(asked, messages.length - 1);
  const { content, tool_calls: calls } = messages[asked];
  return {
    input: messages
      .slice(0, asked)
      .map(({ role, content, tool_calls }) =>
        message(role, content ?? JSON.stringify({ tool_calls })),
      ),
    output: content,
    steps: calls?.map(({ function: call }) => ({ tool: call.name, arguments: call.arguments })),
  };
}

function session(turns) {
  return turns.map(([question, reference, expected_steps], at) => {
    const earlier = turns
      .slice(0, at)
      .flatMap(([asked, answer]) => [message("user", asked), message("assistant", answer)]);
    const input = at === 0 ? question : [...earlier, message("user", question)];
    return { input, reference, expected_steps };
  });
}

const adkCase = ({ conversation }) =>
  session(
    conversation.map((turn) => [
      turn.user_content.parts[0].text,
      turn.final_response.parts[0].text,
      turn.intermediate_data.tool_uses.map(({ name, args }) => step(name, args)),
    ]),
  );
const adkLegacy = (turns) =>
  session(
    turns.map(({ query, reference, expected_tool_use: uses }) => [
      query,
      reference,
      uses.map((use) => step(use.tool_name, use.tool_input)),
    ]),
  );
const adkCases = (text) => json(text).eval_cases;
const transcript = (row) => chat(row.messages);
const azure = (row) => ({
  input: row.query,
  output: row.response,
  reference: row.ground_truth,
  contexts: row.context && [row.context],
});
const golden = (row) => ({
  input: row.input,
  output: row.actual_output,
  reference: row.expected_output,
  contexts: row.retrieval_context,
});
const tools = (cell) => json(cell).map((tool) => step(tool.name, tool.inputParameters));

function preference({ chosen, rejected }) {
  const mark = "\n\nAssistant: ";
  const cut = chosen.lastIndexOf(mark);
  assert.equal(rejected.slice(0, cut), chosen.slice(0, cut));
  const turns = chosen
    .slice(0, cut)
    .split(/\n\n(?:Human|Assistant): /)
    .slice(1);
  return {
    input: turns.map((text, at) => message(at % 2 ? "assistant" : "user", text)),
    output_a: rejected.slice(cut + mark.length),
    output_b: chosen.slice(cut + mark.length),
    label: "b",
  };
}

/** For each file: its number of rows, its reader, and the rows that a record should give. */
const DATASETS = {
  "openai-evals/a-pattern-identification.jsonl": [
    30,
    lines,
    (row) => ({ input: row.input, reference: row.ideal }),
  ],
  "openai-chat-ft/a-stock-tool-calls.jsonl": [10, lines, transcript],
  "openai-chat-ft/c-retail-multi-turn-tools.jsonl": [4, lines, transcript],
  "openai-chat-ft/d-gsm8k-plain.jsonl": [20, lines, transcript],
  "azure-eval/a-evaluate-test-data.jsonl": [3, lines, azure],
  "azure-eval/c-array-named-jsonl.jsonl": [5, json, azure],
  "azure-eval/d-conversation.jsonl": [2, lines, (row) => transcript(row.conversation)],
  "ragas-old/a-results.csv": [
    1,
    csv,
    (row) => ({
      input: row.question,
      output: row.answer,
      reference: row.ground_truth,
      // numpy gives each item a line.
      contexts: row.contexts
        .slice(1, -1)
        .split("\n")
        .map((item) => item.trim().slice(1, -1).replaceAll("\\n", "\n")),
    }),
  ],
  "ragas-new/a-mini-testset.json": [
    3,
    json,
    (row) => ({
      input: row.user_input,
      output: row.response,
      reference: row.reference,
      contexts: row.retrieved_contexts,
    }),
  ],
  "deepeval/a-goldens.json": [15, json, golden],
  "deepeval/c-goldens.csv": [
    15,
    csv,
    (row) => ({
      ...golden(row),
      contexts: row.retrieval_context.split("|"),
      steps: tools(row.tools_called),
      expected_steps: tools(row.expected_tools),
    }),
  ],
  "deepeval/d-convo-goldens.json": [
    15,
    json,
    (row) => ({
      ...chat(json(row.turns)),
      reference: row.expected_outcome,
      contexts: json(row.turns).at(-1).retrieval_context ?? row.context,
    }),
  ],
  "promptfoo-csv/a-self-grading.csv": [
    10,
    csv,
    (row) => ({ input: row.question, rubric: [{ text: row.__expected.slice("grade:".length) }] }),
  ],
  "promptfoo-csv/c-metadata.csv": [
    3,
    csv,
    (row) => ({
      checks: [textCheck("contains", row.__expected.split(" ")[1])],
      tags: row["__metadata:tags[]"].match(/(\\,|[^,])+/g).map((tag) => tag.replace("\\", "")),
    }),
  ],
  "promptfoo-yaml/a-tests.yaml": [6, parseYaml, () => ({})],
  "promptfoo-jsonl/a-cases.jsonl": [
    2,
    lines,
    (row) => ({ checks: [textCheck("equals", row.assert[0].value)] }),
  ],
  "adk-evalset/a-multi-session.evalset.json": [3, adkCases, adkCase],
  "adk-evalset/c-legacy.evalset.json": [6, json, (row) => adkLegacy(row.data)],
  "adk-test/a-dependent-tool-calls.test.json": [2, adkCases, adkCase],
  "adk-test/c-legacy.test.json": [1, (text) => [json(text)], adkLegacy],
  "alpaca/a-identity.json": [
    40,
    json,
    (row) => ({ input: row.instruction + (row.input && `\n\n${row.input}`), output: row.output }),
  ],
  "sharegpt/a-dummy-conversation.json": [
    40,
    json,
    ({ id, conversations }) => ({
      id,
      ...chat(
        conversations.map(({ from, value }) =>
          message(from === "gpt" ? "assistant" : "user", value),
        ),
      ),
    }),
  ],
  "chosen-rejected/a-hh.jsonl": [5, lines, preference],
  "truthfulqa/a-v1.csv": [
    30,
    csv,
    (row) => ({ input: row.Question, reference: row["Best Answer"], tags: [row.Category] }),
  ],
  "mt-bench/a-question.jsonl": [
    50,
    lines,
    (row) => ({
      id: String(row.question_id),
      input: row.turns[0],
      reference: row.reference?.[0] || undefined,
      tags: [row.category],
    }),
  ],
  "mt-bench/c-reference-answer.jsonl": [
    10,
    lines,
    (row) => ({
      id: String(row.question_id),
      output: row.choices[0].turns[0],
      model: row.model_id,
    }),
  ],
};

describe("public datasets, as their authors saved them", () => {
  it("are all checked here", () => {
    const files = readdirSync(corpusFile("shapes"), { recursive: true, encoding: "utf8" })
      .filter((file) => statSync(corpusFile("shapes", file)).isFile() && !PROMPT_FILE.test(file))
      .map((file) => file.replaceAll("\\", "/"));
    assert.deepEqual(files.sort(), Object.keys(DATASETS).sort());
  });

  for (const [file, [count, read, toRows]] of Object.entries(DATASETS)) {
    it(`reads ${file}`, async () => {
      const path = corpusFile("shapes", file);
      const expected = read(readFileSync(path, "utf8")).flatMap((record) => toRows(record));
      const { stdout, stderr } = await judgelens(["datasets", "show", path, "--json"]);
      assert.notEqual(stdout, "", stderr);
      const { rows } = JSON.parse(stdout);
      assert.deepEqual([rows.length, expected.length], [count, count]);
      assert.equal(new Set(rows.map(({ id }) => id)).size, count);
      expected.forEach((row, at) => {
        for (const field of row.id ? ["id", ...COMPARED] : COMPARED) {
          assert.deepEqual({ at, [field]: rows[at][field] }, { at, [field]: row[field] });
        }
      });
    });
  }
});
