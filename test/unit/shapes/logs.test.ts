// The records are our own, in the forms that each tool's SDK writes.

import assert from "node:assert/strict";
import { surveyDataset } from "../../../src/core/datasets/survey";
import { digest } from "../../../src/core/hash";
import type { CommonSettings } from "../../../src/core/judging/settings";
import { MODES } from "../../../src/core/modes/modes";
import { variablesOf } from "../../../src/core/targets/variables";
import { jsonl } from "../../harness/scratch";
import { assistant, readJson, readRow, readTable, readText, system, user } from "./read";

const json = JSON.stringify;
const readLines = (records, fields?) => readText("log.jsonl", jsonl(records), fields);
const said = ({ rows }) =>
  rows.map((row) => row.message ?? [row.id, row.content.input, row.content.output]);

const stock = { name: "stock", parameters: { type: "object", required: ["item"] } };
const stockCall = {
  id: "c1",
  type: "function",
  function: { name: "stock", arguments: '{"item":"rope"}' },
};
const calling = { role: "assistant", content: null, tool_calls: [stockCall] };
const afterCall = [user("Any rope?"), calling, { role: "tool", tool_call_id: "c1", content: "4" }];
const stockStep = { tool: "stock", arguments: '{"item":"rope"}', result: "4" };
const completion = (message) => ({
  object: "chat.completion",
  model: "m-1",
  choices: [{ index: 0, message, finish_reason: "stop" }],
  usage: { total_tokens: 9 },
});

async function modeOf(records): Promise<string> {
  const { rows } = await readLines(records);
  async function* entries() {
    yield* rows;
  }
  return (await surveyDataset(entries(), {})).mode.name;
}

describe("OpenTelemetry spans", () => {
  function typed(value) {
    if (Array.isArray(value)) return { arrayValue: { values: value.map(typed) } };
    if (typeof value === "object") return { kvlistValue: { values: pairs(value) } };
    return typeof value === "number" ? { intValue: `${value}` } : { stringValue: value };
  }
  const pairs = (members) =>
    Object.entries(members).map(([key, value]) => ({ key, value: typed(value) }));
  const span = (spanId, attributes, more = {}) => ({
    traceId: "t1",
    spanId,
    startTimeUnixNano: "1",
    attributes: pairs(attributes),
    ...more,
  });
  const otlp = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const text = (role, content) => ({ role, parts: [{ type: "text", content }] });
  const chat = (asked, answered) => ({
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "m-1",
    "gen_ai.input.messages": json(asked),
    "gen_ai.output.messages": json(answered),
  });
  const knot = chat([text("user", "Best knot?")], [text("assistant", "Bowline.")]);
  const knotRow = [[user("Best knot?")], "Bowline."];

  it("makes a row of each model call, at its span's lines", async () => {
    const file = otlp(
      span("a", { "http.route": "/ask" }),
      span("b", { ...knot, "gen_ai.system_instructions": json([{ type: "text", content: "Hi" }]) }),
      span("c", { "gen_ai.operation.name": "embeddings", "gen_ai.request.model": "e" }),
      span("d", { ...knot, "gen_ai.operation.name": "invoke_agent" }),
    );
    const read = await readJson(file);
    assert.deepEqual(said(read), [["b", [system("Hi"), user("Best knot?")], "Bowline."]]);
    const [{ line, content, mapping }] = read.rows;
    assert.match(json(file, null, 2).split("\n")[line + 1], /"spanId": "b"/);
    assert.equal(content.model, "m-1");
    assert.deepEqual(mapping.unused, []);
    assert.match(read.notices.join(), /Left out: 3 records/);
  });

  it("reads typed values, the console's spans and flat ones alike", async () => {
    const structured = { ...knot, "gen_ai.input.messages": [text("user", "Best knot?")] };
    const read = await readLines([
      otlp(span("a", structured)),
      { name: "chat", context: { trace_id: "t", span_id: "b" }, attributes: knot },
      { span_id: "c", ...knot },
    ]);
    assert.deepEqual(
      said(read),
      ["a", "b", "c"].map((id) => [id, ...knotRow]),
    );
    assert.equal(read.rows[1].content.contexts, undefined);
    const names = Object.keys(knot).map((name) => `attributes.${name}`);
    const rows = await readTable([
      ["context.span_id", "context.trace_id", "name", ...names],
      ["d", "t", "chat", ...Object.values(knot)],
      ["e", "t", "GET", "", "", "", ""],
    ]);
    assert.deepEqual(said({ rows }), [["d", ...knotRow]]);
  });

  it("joins the calls of a tool loop into one row with steps", async () => {
    const call = { type: "tool_call", id: "c1", name: "stock", arguments: { item: "rope" } };
    const asks = { role: "assistant", parts: [call] };
    const result = {
      role: "tool",
      parts: [{ type: "tool_call_response", id: "c1", response: "4" }],
    };
    const question = text("user", "Any rope?");
    const { rows, notices } = await readJson(
      otlp(
        span("a", chat([question], [asks])),
        span("b", chat([question, asks, result], [text("assistant", "Four coils.")])),
        span("c", chat([text("user", "Any tar?")], [asks])),
      ),
    );
    assert.deepEqual(
      rows.map(({ id, content }) => [id, content.steps, content.output]),
      [
        ["b", [stockStep], "Four coils."],
        ["c", [{ tool: "stock", arguments: '{"item":"rope"}' }], undefined],
      ],
    );
    assert.match(notices.join(), /steps of a later row: 1 model call/);
  });

  it("reads indexed attributes in the order of their numbers", async () => {
    const turns = Array.from({ length: 11 }, (_, at) => (at % 2 ? assistant : user)(`${at}`));
    const attributes = Object.fromEntries(
      turns
        .flatMap((turn, at) =>
          Object.entries(turn).map(([k, v]) => [`gen_ai.prompt.${at}.${k}`, v]),
        )
        .sort(),
    );
    const row = await readRow({
      span_id: "a",
      attributes: {
        ...attributes,
        "gen_ai.completion.0.tool_calls.0.name": "stock",
        "gen_ai.completion.0.tool_calls.0.arguments": "{}",
        "llm.request.functions.0.name": "stock",
        "llm.request.functions.0.parameters": json(stock.parameters),
      },
    });
    assert.deepEqual(row.content, {
      input: turns,
      steps: [{ tool: "stock", arguments: "{}" }],
      tools: [{ name: "stock", required: ["item"] }],
    });
  });

  it("reads events, on the span or as logs anywhere in the file", async () => {
    const bare = { "gen_ai.operation.name": "chat" };
    const event = (name, members) => ({ name, attributes: pairs(members) });
    const logsOf = (spanId) =>
      [
        ["gen_ai.user.message", { content: "Best knot?" }],
        ["gen_ai.choice", { index: 0, message: assistant("Bowline.") }],
      ].map(([eventName, body]) => ({ spanId, timeUnixNano: "1", eventName, body: typed(body) }));
    const logs = (logRecords) => ({ resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
    const events = [
      event("gen_ai.user.message", { content: json([{ text: "Best knot?" }]) }),
      event("gen_ai.choice", { message: json([{ text: "Bowline." }]) }),
    ];
    const older = [
      event("gen_ai.content.prompt", { "gen_ai.prompt": json([user("Best knot?")]) }),
      event("gen_ai.content.completion", { "gen_ai.completion": json([assistant("Bowline.")]) }),
    ];
    const read = await readLines([
      otlp(span("a", bare, { events }), span("b", bare, { events: older }), span("c", bare)),
      logs([...logsOf("c"), ...logsOf("d"), { timeUnixNano: "1", body: typed("Started") }]),
    ]);
    assert.deepEqual(
      said(read),
      ["a", "b", "c", "d"].map((id) => [id, ...knotRow]),
    );
  });

  it("makes an error of a call that failed, lacks its messages or is cut short", async () => {
    const cut = (name) => ({ ...knot, [name]: knot[name].slice(0, 40) });
    const [failed, bare, ...torn] = said(
      await readJson(
        otlp(
          span("a", knot, { status: { code: 2, message: "Rate limit" } }),
          span("b", { "gen_ai.operation.name": "chat" }),
          span("c", cut("gen_ai.input.messages")),
          span("d", cut("gen_ai.output.messages")),
        ),
      ),
    );
    assert.match(failed, /The recorded call failed: Rate limit\./);
    assert.match(bare, /CAPTURE_MESSAGE_CONTENT/);
    assert.match(torn.join("\n"), /input\.messages" cannot be read.*\n.*output\.messages" cannot/);
  });

  it("names a part that it does not know, and says which of several replies is judged", async () => {
    const choice = (words) => ({ ...text("assistant", words), finish_reason: "stop" });
    const asked = [{ role: "user", parts: [{ type: "hologram", id: "h" }] }];
    const { rows, notices } = await readJson(
      otlp(span("a", chat(asked, [choice("A"), choice("B")]))),
    );
    assert.equal(rows[0].content.output, "A");
    assert.deepEqual(rows[0].content.input, [user("[hologram]")]);
    assert.match(notices.join(), /The first is judged.*a part of type "hologram"/);
  });

  it("does not judge a reply that has a part which it does not know", async () => {
    const reply = { role: "assistant", parts: [{ type: "hologram", id: "h" }] };
    const read = await readJson(otlp(span("a", chat([text("user", "Knot?")], [reply]))));
    assert.match(said(read).join(), /a part of type "hologram", which cannot be read/);
  });

  it("reads a tool that the provider ran as a step before the answer", async () => {
    const given = { item: "rope" };
    for (const used of [
      [
        { type: "server_tool_call", id: "s", name: "stock", server_tool_call: given },
        { type: "server_tool_call_response", id: "s", server_tool_call_response: 4 },
      ],
      [
        { type: "server_tool_use", id: "s", name: "stock", input: given },
        { type: "web_search_tool_result", tool_use_id: "s", content: "4" },
      ],
    ]) {
      const parts = [...used, { type: "text", content: "Four." }];
      const reply = { role: "assistant", parts, finish_reason: "stop" };
      const { rows, notices } = await readJson(
        otlp(span("a", chat([text("user", "Any rope?")], [reply]))),
      );
      const { steps, output } = rows[0].content;
      assert.deepEqual([steps, output, notices], [[stockStep], "Four.", []]);
    }
  });

  it("reads spans of the author's own only where the suite says how", async () => {
    const file = otlp(span("a", { "app.q": "Best knot?", "app.a": "Bowline." }), span("b", {}));
    assert.match(said(await readJson(file)).join(), /2 records, but no call to a model/);
    const fields = { input: "attributes.app.q", output: "attributes.app.a" };
    assert.deepEqual(said(await readJson(file, "t.json", fields)), [
      ["a", "Best knot?", "Bowline."],
    ]);
  });
});

describe("Langfuse exports", () => {
  const observation = (id, type, input, output, more = {}) => ({
    id,
    traceId: "t1",
    parentObservationId: null,
    type,
    input,
    output,
    level: "DEFAULT",
    toolCalls: [],
    toolDefinitions: {},
    ...more,
  });
  const trace = (id, input, output) => ({ id, timestamp: "2026", htmlPath: "/t", input, output });
  const knot = observation("g", "GENERATION", json([user("Knot?")]), json(assistant("Bowline.")));
  const knotRow = ["g", [user("Knot?")], "Bowline."];

  it("reads the generations of a list, a page, a trace or a download", async () => {
    const all = [observation("s", "SPAN", "Knot?", "Bowline."), knot, observation("o", "TOOL")];
    const outer = trace("t1", "Knot?", "Bowline.");
    for (const file of [
      all,
      { data: all, meta: { page: 1 } },
      { ...outer, observations: all },
      { trace: outer, observations: all },
    ]) {
      const read = await readJson(file);
      assert.deepEqual(said(read), [knotRow]);
      assert.match(json(file, null, 2).split("\n")[read.rows[0].line], /"id": "g"/);
    }
    assert.equal(await modeOf(all), "pointwise");
  });

  it("counts a call once where two tracers record it, or it has its trace's id", async () => {
    const inner = { ...knot, parentObservationId: "outer" };
    assert.deepEqual(said(await readLines([{ ...knot, id: "outer" }, inner])), [knotRow]);
    assert.deepEqual(said(await readLines([{ ...knot, traceId: "g" }])), [knotRow]);
  });

  it("reads a table, also one that has every cell as JSON", async () => {
    const head = ["id", "trace_id", "type", "input", "output", "level", "status_message"];
    const lines = [
      ["g", "t1", "GENERATION", knot.input, knot.output, "DEFAULT", ""],
      ["f", "t2", "GENERATION", knot.input, "", "ERROR", "Timed out"],
    ];
    for (const body of [lines, lines.map((cells) => cells.map((cell) => json(cell)))]) {
      assert.deepEqual(said({ rows: await readTable([head, ...body]) }), [
        knotRow,
        "The recorded call failed: Timed out. It has no answer to judge.",
      ]);
    }
  });

  it("reads each provider's request and response", async () => {
    const parts = [{ type: "text", text: "Bowline." }];
    for (const [input, output] of [
      [{ system: "Hi", messages: [user("Knot?")] }, parts],
      [
        { instructions: "Hi", input: "Knot?" },
        { object: "response", output: [assistant(parts)] },
      ],
      [
        { contents: "Knot?", config: { system_instruction: "Hi" } },
        { candidates: [{ content: { role: "model", parts: [{ text: "Bowline." }] } }] },
      ],
      [[system("Hi"), user("Knot?")], { output: { message: assistant(parts) }, usage: {} }],
    ]) {
      const { content } = await readRow(observation("g", "GENERATION", json(json(input)), output));
      assert.deepEqual(content, { input: [system("Hi"), user("Knot?")], output: "Bowline." });
    }
  });

  it("joins the tool loops of Vercel's AI SDK, Google's ADK and OpenAI's agents", async () => {
    const args = { item: "rope" };
    const named = { toolCallId: "c1", toolName: "stock" };
    const vercel = [
      assistant([{ type: "tool-call", ...named, input: args }]),
      {
        role: "tool",
        content: [{ type: "tool-result", ...named, output: { type: "json", value: 4 } }],
      },
    ];
    const model = (part) => ({ role: "model", parts: [part] });
    const adk = [
      model({ function_call: { name: "stock", args } }),
      { role: "user", parts: [{ function_response: { name: "stock", response: 4 } }] },
    ];
    const items = [
      { type: "function_call", call_id: "c1", name: "stock", arguments: json(args) },
      { type: "function_call_output", call_id: "c1", output: "4" },
    ];
    const response = (item) => ({ object: "response", output: [item] });
    for (const [asks, loop, answers] of [
      [[{ ...named, input: json(args) }], vercel, "Four."],
      [{ content: adk[0] }, adk, { content: model({ text: "Four." }), finish_reason: "STOP" }],
      [response(items[0]), items, response(assistant("Four."))],
    ] as [unknown, unknown[], unknown][]) {
      const { rows } = await readLines([
        observation("a", "GENERATION", json([user("Any rope?")]), json(asks)),
        observation("b", "GENERATION", json([user("Any rope?"), ...loop]), json(answers)),
      ]);
      assert.deepEqual(
        rows.map(({ id, content }) => [id, content.steps, content.output]),
        [["b", [stockStep], "Four."]],
      );
    }
  });

  it("takes the instructions and tools from a response, where the request has only turns", async () => {
    const output = { object: "response", instructions: "Hi", tools: [stock], output: [calling] };
    const { content } = await readRow({ ...knot, output: json(output) });
    assert.deepEqual(content.input, [system("Hi"), user("Knot?")]);
    assert.deepEqual(content.tools, [{ name: "stock", required: ["item"] }]);
  });

  it("keeps a classifier's right class out of the input and the variables", async () => {
    const fields = { reference: "input.kind", gold: "input.kind" };
    const row = await readRow(
      trace("a", { boat: "sloop", crew: 2, kind: "yacht" }, "dinghy"),
      fields,
    );
    assert.equal(row.content.reference, "yacht");
    assert.doesNotMatch(json(variablesOf(row)), /yacht/);
  });

  it("takes LangChain's tool definitions out of the messages", async () => {
    const definition = { role: "tool", content: { type: "function", function: stock } };
    const { content } = await readRow({ ...knot, input: [user("Knot?"), definition] });
    assert.deepEqual(content.input, [user("Knot?")]);
    assert.deepEqual(content.tools, [{ name: "stock", required: ["item"] }]);
  });

  it("keeps a model's JSON answer whole with a notice, and refuses an unknown response", async () => {
    const read = await readLines([
      { ...knot, output: '{"answer": "Bowline.", "sure": true}' },
      { ...knot, id: "h", output: { usage: {}, blobs: [], id: "r" } },
    ]);
    assert.equal(read.rows[0].content.output, '{"answer": "Bowline.", "sure": true}');
    assert.match(read.notices.join(), /"output" holds "answer", "sure" and no messages/);
    assert.match(read.rows[1].message, /"output" cannot be read/);
  });

  it("reads traces by the names in their input and output", async () => {
    const read = await readLines([
      trace("a", { question: "Knot?", context: "Page 2" }, { answer: "Bowline.", took: 3 }),
      trace("b", { args: ["Knot?"], kwargs: {} }, "Bowline."),
      trace("c", { boat: "sloop", crew: 2 }, "Bowline."),
    ]);
    assert.deepEqual(said(read), [
      ["a", "Knot?", "Bowline."],
      ["b", "Knot?", "Bowline."],
      ["c", "boat: sloop\ncrew: 2", "Bowline."],
    ]);
    assert.deepEqual(read.rows[0].content.contexts, ["Page 2"]);
    assert.deepEqual(read.rows[0].mapping.unused, ["output.took"]);
  });

  it("reads a dataset's items as questions with references, without the archived", async () => {
    const item = (id, status) => ({
      id,
      status,
      input: { question: "Knot?", boat: "sloop" },
      expectedOutput: { answer: "Bowline." },
      sourceTraceId: null,
    });
    const { rows } = await readLines([item("a", "ACTIVE"), item("b", "ARCHIVED")]);
    assert.deepEqual(
      rows.map(({ content }) => content),
      [{ input: "Knot?", reference: "Bowline." }],
    );
    assert.equal(variablesOf(rows[0]).boat, "sloop");
  });

  it("lets the suite's fields and an added reference win", async () => {
    const record = { ...knot, expected: "Hitch.", metadata: { final: "Reef." } };
    const { content } = await readRow(record, { output: "metadata.final" });
    assert.deepEqual([content.output, content.reference], ["Reef.", "Hitch."]);
  });

  it("leaves alone a row that only names its trace", async () => {
    const row = { id: "a", trace_id: "t", span_id: "s", name: "n", type: "faq", input: "Knot?" };
    const { mapping } = await readRow({ ...row, output: "Bowline.", observations: [knot] });
    assert.equal(mapping.shape, undefined);
  });
});

describe("LangSmith exports", () => {
  const serialised = (kind, kwargs) => ({
    lc: 1,
    type: "constructor",
    id: ["langchain", "schema", "messages", `${kind}Message`],
    kwargs,
  });
  const lcCall = { name: "stock", args: { item: "rope" }, id: "c1", type: "tool_call" };
  const run = (id, run_type, inputs, outputs, more = {}) => ({
    id,
    trace_id: "t1",
    run_type,
    inputs,
    outputs,
    error: null,
    ...more,
  });

  it("reads a model's run inside a chain, with LangChain's messages", async () => {
    const messages = [
      serialised("Human", { content: "Any rope?" }),
      serialised("AI", { content: "", tool_calls: [lcCall] }),
      serialised("Tool", { content: "4", tool_call_id: "c1" }),
    ];
    const generations = [[{ text: "Four.", message: serialised("AI", { content: "Four." }) }]];
    const extra = {
      invocation_params: { model: "m-1", tools: [{ type: "function", function: stock }] },
    };
    const child = run("b", "llm", { messages: [messages] }, { generations }, { extra });
    const { rows } = await readJson(
      run("a", "chain", { input: "Any rope?" }, { output: "Four." }, { child_runs: [child] }),
    );
    const { output, steps, model, tools } = rows[0].content;
    assert.deepEqual(
      [rows.length, output, steps, model, tools.length],
      [1, "Four.", [stockStep], "m-1", 1],
    );
  });

  it("reads the outermost run of a trace that has no model call in the file", async () => {
    const asked = { type: "human", content: "Any rope?" };
    const state = [
      asked,
      {
        type: "ai",
        content: [{ type: "tool_use", id: "c1", name: "stock", input: lcCall.args }],
        tool_calls: [lcCall],
      },
      { type: "tool", data: { content: "4", tool_call_id: "c1" } },
      { type: "ai", content: "Four." },
    ];
    const { rows } = await readLines([
      run("b", "chain", { input: "x" }, { output: "y" }, { parent_run_id: "a" }),
      run("a", "chain", { messages: [["user", "Any rope?"]] }, { messages: state }),
      run("c", "llm", { messages: [asked] }, null, { trace_id: "t2", error: "Boom\nTraceback" }),
    ]);
    assert.deepEqual(rows[0].content, {
      input: [user("Any rope?")],
      output: "Four.",
      steps: [stockStep],
    });
    assert.deepEqual(said({ rows }).slice(1), [
      "The recorded call failed: Boom. It has no answer to judge.",
    ]);
  });

  it("reads an example's outputs as its reference", async () => {
    const example = { inputs: { question: "Knot?" }, outputs: { answer: "Bowline." } };
    for (const sign of [{ dataset_id: "d" }, { metadata: { dataset_split: ["base"] } }]) {
      const { content } = await readRow({ ...example, ...sign });
      assert.deepEqual(content, { input: "Knot?", reference: "Bowline." });
    }
    assert.deepEqual((await readRow(example)).content, { input: "Knot?", output: "Bowline." });
  });

  it("ranks outputs only where no name says which is the answer", async () => {
    const row = { input: "Knot?", outputs: { answer: "Bowline.", sources: "Page 2" } };
    const { rows, notices } = await readLines([row]);
    assert.deepEqual(rows[0].content, { input: "Knot?", output: "Bowline." });
    assert.match(notices.join(), /fields: \{ outputs: outputs \}/);
    assert.deepEqual((await readRow(row, { outputs: "outputs" })).content, row);
    const ranked = { input: "Knot?", outputs: { old: "Reef.", new: "Bowline." } };
    assert.deepEqual((await readRow(ranked)).content, ranked);
  });
});

describe("OpenAI's files", () => {
  const request = (custom_id, content) => ({
    custom_id,
    method: "POST",
    url: "/v1/chat/completions",
    body: { model: "m", messages: [user(content)], temperature: 0 },
  });
  const result = (custom_id, body, status_code = 200) => ({
    id: `batch_req_${custom_id}`,
    custom_id,
    response: { status_code, body },
    error: null,
  });
  const yes = completion(assistant("Yes."));

  it("reads a batch's answers by custom_id, and says that the questions are missing", async () => {
    const read = await readLines([
      result("a", yes),
      result("b", yes),
      result("c", { error: { message: "Too long" } }, 400),
      {
        id: "x",
        custom_id: "d",
        response: null,
        error: { code: "batch_expired", message: "Late." },
      },
    ]);
    assert.deepEqual(said(read), [
      ["a", undefined, "Yes."],
      ["b", undefined, "Yes."],
      "The recorded call failed: Too long. It has no answer to judge.",
      "The recorded call failed: Late. It has no answer to judge.",
    ]);
    assert.notEqual(read.rows[0].hash, read.rows[1].hash);
    assert.match(read.notices.join(), /has no questions/);
  });

  it("joins requests and answers in any order, and keeps a request that has none", async () => {
    const read = await readLines([
      result("b", completion(assistant("No."))),
      ...["a", "b", "c"].map((id) => request(id, `${id}?`)),
      result("a", yes),
    ]);
    assert.deepEqual(said(read), [
      ["a", [user("a?")], "Yes."],
      ["b", [user("b?")], "No."],
      ["c", [user("c?")], undefined],
    ]);
    assert.deepEqual(
      read.rows.map(({ line }) => line),
      [2, 3, 4],
    );
    assert.match(read.notices.join(), /"body" sets "temperature"/);
  });

  it("reads a saved response, whose own tools are steps", async () => {
    const output = [
      { type: "reasoning", id: "r", summary: [] },
      { type: "web_search_call", id: "w", status: "completed", action: { query: "rope" } },
      { type: "custom_tool_call", call_id: "c", name: "sql", input: "select 4" },
      { type: "custom_tool_call_output", call_id: "c", output: "4" },
      { type: "message", role: "assistant", content: [{ type: "output_text", text: "Four." }] },
    ];
    const steps = [
      { tool: "web_search", arguments: '{"action":{"query":"rope"}}' },
      { tool: "sql", arguments: '{"input":"select 4"}', result: "4" },
    ];
    const tools = [{ type: "web_search_preview" }];
    const saved = await readRow({ object: "response", input: "Rope?", output, tools, error: null });
    assert.deepEqual(saved.content, { input: "Rope?", output: "Four.", steps });
    assert.deepEqual((await readRow({ input: "Rope?", output })).content, saved.content);
  });

  it("reads a whole response or a refusal as an ordinary row's answer", async () => {
    assert.equal((await readRow({ prompt: "Rope?", response: yes })).content.output, "Yes.");
    const refusal = [assistant([{ type: "refusal", refusal: "I cannot." }])];
    assert.equal((await readRow({ input: "Rope?", output: refusal })).content.output, "I cannot.");
  });
});

describe("the kind of a log's record", () => {
  it("is read in any case and spacing, and a span's own operation is a call", async () => {
    const [input, output] = [json([user("Knot?")]), json([assistant("Bowline.")])];
    const span = (operation) => ({
      span_id: "a",
      "gen_ai.operation.name": operation,
      "gen_ai.input.messages": input,
      "gen_ai.output.messages": output,
    });
    const observation = { id: "a", traceId: "t", type: "Generation", level: "", input, output };
    for (const [record, shape] of [
      [span(" Chat"), "OpenTelemetry GenAI"],
      [span("stream_text"), "OpenTelemetry GenAI"],
      [
        { "Span Id": "a", "Gen Ai.Input.Messages": input, "GEN_AI.OUTPUT.MESSAGES": output },
        "OpenTelemetry GenAI",
      ],
      [observation, "Langfuse"],
      [{ id: "a", run_type: "LLM ", inputs: input, outputs: output }, "LangSmith"],
    ] as [object, string][]) {
      const { content, mapping } = await readRow(record);
      assert.deepEqual([mapping.shape, content.output], [shape, "Bowline."]);
    }
    assert.match((await readRow({ ...observation, level: "error" })).message, /call failed/);
    assert.match((await readRow(span("execute_tool"))).message, /no call to a model/);
    const own = await readRow({ id: "a", trace_id: "t", type: "tool", input: "Knot?" });
    assert.equal(own.mapping.shape, undefined);
  });
});

describe("messages in an ordinary row", () => {
  it("are read from text that spells them, and the row keeps its id", async () => {
    const input = json([user("Any rope?")]);
    const row = await readRow({ input, output: json(calling), toolCalls: [] });
    assert.deepEqual(row.content, {
      input: [user("Any rope?")],
      steps: [{ tool: "stock", arguments: '{"item":"rope"}' }],
    });
    assert.equal(row.id, digest(json(input), 12));
  });

  it("are not looked for in an answer that is other JSON", async () => {
    for (const output of ['{"type": "bot", "text": "Hi"}', '{"role": "cook", "content": "Hi"}']) {
      assert.equal((await readRow({ input: "Who?", output })).content.output, output);
    }
  });

  it("do not choose agent mode with empty lists of calls alone", async () => {
    const idle = { input: "Hello", output: "Hi", tool_calls: [] };
    assert.equal(await modeOf([idle]), "pointwise");
    assert.equal(await modeOf([idle, idle, { ...idle, tool_calls: ["stock"] }]), "agent");
  });

  it("give steps and the answer from an input that holds the whole trace, also as a graph's state", async () => {
    const input = [...afterCall, assistant("Four.")];
    const state = { messages: afterCall };
    for (const record of [
      { input },
      { input, output: "Four." },
      { input: state, output: "Four." },
    ]) {
      const { content } = await readRow(record);
      assert.deepEqual([content.steps, content.output], [[stockStep], "Four."]);
    }
    assert.equal((await readRow({ input: state })).id, digest(json(json(state)), 12));
  });

  it("give the calls after the last question as steps, which the judge sees once", async () => {
    const record = { input: afterCall, output: "Four coils." };
    const { content } = await readRow(record);
    assert.deepEqual([content.steps, content.input.length], [[stockStep], 3]);
    assert.equal(await modeOf([record]), "agent");
    const scale = { min: 0, max: 10 };
    const criteria = [{ name: "efficiency", description: "Is it direct?", scale, weight: 1 }];
    const settings = { criteria, scale, passMark: 0.5, samples: 1 } as unknown as CommonSettings;
    const judging = MODES.agent.prepare(settings);
    assert.equal(json(judging.questions(content, [])).match(/stock/g).length, 1);

    const earlier = { input: [...afterCall, assistant("Four."), user("Thanks")], output: "Bye" };
    assert.equal((await readRow(earlier)).content.steps, undefined);
    assert.equal((await readRow({ input: afterCall })).content.steps, undefined);
  });
});
