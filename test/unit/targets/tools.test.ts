import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { calling, scores } from "../../harness/model-server";
import { useProjects } from "./support";

const parameters = {
  type: "object",
  properties: { isbn: { type: "string", minLength: 10 }, branch: { type: "string" } },
  required: ["isbn"],
};
const STOCK = { name: "stock", description: "Counts a book's copies.", parameters };
const HOLD = { name: "hold", description: "Reserves a book." };
const ASK = { id: "r", input: "Is it in?" };

describe("a model target with tools", () => {
  const bench = useProjects();
  const bodies = (model) =>
    bench.server.requests
      .map(({ body }) => JSON.parse(JSON.stringify(body)))
      .filter((body) => body.model === model);
  const judged = () => bench.server.requests.find(({ body }) => body.model === "judge")?.text;
  const target = () => ({ model: "openai-compatible:clerk", baseUrl: bench.server.baseUrl });

  /** The target gives these replies in turn, and then the last one again. */
  function project(suite: object, rows: object[], replies: unknown[] = ["Yes."], files = {}) {
    bench.server.respond = (request) => {
      if (request.body.model === "judge") return scores(request, 10);
      const step = request.body.messages.filter(({ role }) => role === "assistant").length;
      return (replies[step] ?? replies.at(-1)) as string;
    };
    return bench.project({ target: target(), ...suite }, files, rows);
  }

  it("offers the suite's tools, feeds a result back, and judges the steps", async () => {
    const { view, records } = await project(
      { tools: [STOCK], toolResults: { stock: { copies: 2 } } },
      [{ ...ASK, expected_tools: ["stock"] }],
      [calling([["stock", { isbn: "1" }]], "One moment."), "Two copies."],
    ).run();
    const [first, second] = bodies("clerk");
    assert.deepEqual(first.tools, [{ type: "function", function: STOCK }]);
    assert.deepEqual(second.tools, first.tools);
    const called = { name: "stock", arguments: '{"isbn":"1"}' };
    assert.deepEqual(second.messages.slice(1), [
      {
        role: "assistant",
        content: "One moment.",
        tool_calls: [{ id: "call_stock_0", type: "function", function: called }],
      },
      { role: "tool", tool_call_id: "call_stock_0", content: '{"copies":2}' },
    ]);
    const [{ content, outcome }] = records;
    assert.deepEqual(content.steps, [
      { text: "One moment." },
      { tool: "stock", arguments: '{"isbn":"1"}', result: '{"copies":2}' },
    ]);
    assert.deepEqual(
      [view.header.settings.mode, content.output, outcome.verdict.score],
      ["agent", "Two copies.", 1],
    );
    assert.match(judged(), /- stock \(requires isbn\): Counts[^]*STEP 2 RESULT[^]*Two copies/);
  });

  for (const [dialect, field, tools] of [
    ["OpenAI", "tools", [{ type: "function", function: STOCK }]],
    ["OpenAI's older API", "functions", [STOCK]],
    ["Anthropic", "tools", [{ ...STOCK, parameters: undefined, input_schema: parameters }]],
    ["MCP", "tools", { tools: [{ ...STOCK, parameters: undefined, inputSchema: parameters }] }],
    [
      "Gemini",
      "tools",
      JSON.stringify([{ functionDeclarations: [STOCK] }]).replace(/object|string/g, (type) =>
        type.toUpperCase(),
      ),
    ],
  ] as const) {
    it(`offers a row's tools as ${dialect} writes them, with the whole schema`, async () => {
      const { view } = await project({}, [{ ...ASK, [field]: tools }]).run();
      assert.deepEqual(bodies("clerk")[0].tools, [{ type: "function", function: STOCK }]);
      assert.equal(view.header.settings.mode, "agent");
    });
  }

  it("lets a row's names choose among the suite's tools", async () => {
    const rows = [{ input: "a", tools: ["hold"] }, { input: "b", tools: [] }, { input: "c" }];
    await project({ tools: [STOCK, HOLD] }, rows).run();
    const offered = bodies("clerk").map(({ messages, tools = [] }) =>
      [messages[0].content, ...tools.map((tool) => tool.function.name)].join(" "),
    );
    assert.deepEqual(offered.sort(), ["a hold", "b", "c stock hold"]);
  });

  for (const [what, row, message] of [
    ["a bare name", { tools: ["fine"], expected_tools: ["fine"] }, /"fine" has no definition/],
    ["a bare name among definitions", { tools: [STOCK, "fine"] }, /"fine" has no definition/],
    ["an MCP server", { tools: [{ type: "mcp", server_label: "x" }] }, /does not connect/],
    ["another provider's tool", { tools: [{ googleSearch: {} }] }, /built into gemini/],
    ["a hosted tool", { tools: [{ type: "file_search" }] }, /target's params/],
    ["a schema that is none", { tools: [{ name: "a", parameters: { q: "str" } }] }, /JSON Schema/],
    ["a choice of no tool", { tools: [STOCK], tool_choice: { name: "x" } }, /names "x"/],
    ["an unknown choice", { tools: [STOCK], tool_choice: "often" }, /often cannot be used/],
    ["results in no known form", { tools: [STOCK], tool_results: ["2"] }, /must map each tool/],
  ] as const) {
    it(`stops before any call for ${what}`, async () => {
      const run = project({}, [{ input: "Hello." }, { ...ASK, ...row }]).run();
      await assert.rejects(run, { message: new RegExp(`line 2 .*${message.source}`) });
      assert.deepEqual(bench.server.requests, []);
    });
  }

  it("asks as before where tools are only words, or the prompt writes them out", async () => {
    const { view } = await project({}, [{ ...ASK, tools: "saw, drill" }]).run();
    assert.equal(view.header.settings.mode, "pointwise");
    assert.match(view.header.notices.join(), /not offered to the target/);
    const files = { "p.md": "Use {{tools}} for: {{input}}" };
    await project({ prompt: "p.md" }, [{ ...ASK, tools: [STOCK] }], undefined, files).run();
    assert.deepEqual(bodies("clerk").map(Object.keys), [
      ["model", "messages"],
      ["model", "messages"],
    ]);
  });

  it("offers tools that the prompt only tests and counts", async () => {
    const files = {
      "p.md": `{% if tools %}Of {{ tools|length }}, try ${STOCK.name}.{% endif %} {{input}}`,
    };
    await project({ prompt: "p.md" }, [{ ...ASK, tools: [STOCK] }], undefined, files).run();
    assert.equal(bodies("clerk")[0].tools.length, 1);
  });

  it("forces a call in the first reply alone", async () => {
    const row = { ...ASK, functions: [HOLD], function_call: { name: "hold" } };
    await project(
      { toolResults: { hold: "done" } },
      [{ ...row, parallel_tool_calls: false }],
      [calling([["hold"]]), "Held."],
    ).run();
    assert.deepEqual(
      bodies("clerk").map((body) => [body.tool_choice, body.parallel_tool_calls]),
      [
        [{ type: "function", function: { name: "hold" } }, false],
        [undefined, false],
      ],
    );
  });

  it("takes a result from the row before the suite, by arguments, and in turn", async () => {
    const toolResults = [
      { tool: "stock", result: "any" },
      { tool: "stock", arguments: { isbn: "2" }, error: "busy" },
      { tool: "stock", arguments: { isbn: "2" }, result: "two" },
      { tool: "hold", result: "of the suite" },
    ];
    const row = {
      ...ASK,
      tool_results: { hold: "of the row" },
      expected_steps: [{ tool: "stock", arguments: { isbn: "1" }, result: "expected" }],
    };
    const stock = (isbn): [string, object] => ["stock", { isbn }];
    const calls = calling([
      ["hold"],
      stock("1"),
      stock("2"),
      ["stock", { branch: "east", isbn: "2" }],
      stock("2"),
      stock("3"),
    ]);
    await project({ tools: [STOCK, HOLD], toolResults }, [row], [calls, "Done."]).run();
    assert.deepEqual(
      bodies("clerk")[1].messages.flatMap(({ role, content }) => (role === "tool" ? content : [])),
      ["of the row", "expected", "busy", "two", "two", "any"],
    );
  });

  it("ends at a call without a result, and tells the judge that no answer was due", async () => {
    const { records } = await project(
      { tools: [STOCK, HOLD] },
      [{ ...ASK, expected_tools: ["stock", "hold"] }],
      [calling([["hold"], ["stock", { isbn: "1" }]])],
    ).run();
    const [{ content, outcome }] = records;
    assert.deepEqual([content.output, outcome.verdict.pass], [undefined, true]);
    assert.match(outcome.verdict.notes.join("\n"), /^The trace ends at its last call[^\n]*$/);
    assert.match(judged(), /the test ended it at its last calls/);
    assert.doesNotMatch(judged(), /<<<ANSWER/);
  });

  it("never judges or checks a call as an empty answer", async () => {
    const call = [calling([["hold"]], "Let me see.")];
    const unoffered = await project({}, [ASK], call).run();
    assert.match(unoffered.error.message, /called "hold", and no result is written/);
    assert.deepEqual(unoffered.records[0].content.steps[1], { tool: "hold", arguments: "{}" });
    const checked = await project({ tools: [HOLD], checks: ["json"] }, [ASK], call).run();
    assert.match(checked.error.message, /checks have no answer to test/);
    assert.equal(judged(), undefined);
  });

  it("fails a row that is still calling at the limit, and says so", async () => {
    const suite = { tools: [HOLD], toolResults: { hold: "wait" }, maxSteps: 3 };
    const { records, end } = await project(suite, [ASK], [calling([["hold"]])]).run();
    assert.equal(bodies("clerk").length, 3);
    const [{ checks, outcome }] = records;
    assert.equal(outcome.verdict.score, 0);
    assert.deepEqual(
      checks.flatMap(({ name, pass }) => (pass ? [] : name)),
      ["step limit"],
    );
    assert.match(end.notices.join(), /limit of 3 replies/);
  });

  it("estimates every step, buys each once, and buys only what an edit changes", async () => {
    const suite = { tools: [HOLD], toolResults: { hold: "done" }, maxSteps: 3 };
    const rows = [ASK, { ...ASK, id: "s", tool_results: { hold: "refused" } }];
    const replies = [calling([["hold"]]), calling([["hold", { again: true }]]), "Held."];
    const { cwd, run, estimate } = project(suite, rows, replies);
    // The rows share their first request, and then take two steps and a verdict each.
    assert.equal((await estimate()).calls, 7);
    const before = await run();
    assert.equal(bench.server.requests.length, 7);
    assert.equal((await estimate()).calls, 0);

    const judge = { ...target(), model: "openai-compatible:judge" };
    const edited = { ...suite, target: target(), judge, toolResults: { hold: "queued" } };
    writeFileSync(join(cwd, "a.judge.yaml"), JSON.stringify(edited));
    assert.equal((await estimate()).calls, 3);
    const after = await run();
    assert.equal(bench.server.requests.length, 10);
    assert.notEqual(after.view.header.subject.fingerprint, before.view.header.subject.fingerprint);
  });

  it("stops between steps when the budget is spent, and draws each repeat afresh", async () => {
    const suite = { tools: [HOLD], toolResults: { hold: "done" } };
    const replies = [calling([["hold"]]), "Held."];
    const { records } = await project({ ...suite, budget: { calls: 1 } }, [ASK], replies).run();
    assert.deepEqual([records[0].outcome.status, bodies("clerk").length], ["skipped", 1]);
    await project({ ...suite, repeats: 2 }, [ASK], replies).run();
    assert.equal(bodies("clerk").length, 1 + 4);
  });

  const useOf = { type: "tool_use", id: "t1", name: "stock", input: { isbn: "1" } };
  const callOf = { name: "stock", arguments: '{"isbn":"1"}' };
  const EARLIER = {
    OpenAI: [
      { role: "assistant", tool_calls: [{ id: "t1", type: "function", function: callOf }] },
      { role: "tool", tool_call_id: "t1", content: "none" },
    ],
    Anthropic: [
      { role: "assistant", content: [useOf] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t1", content: "none" }] },
    ],
    Responses: [
      { type: "function_call", call_id: "t1", ...callOf },
      { type: "function_call_output", call_id: "t1", output: "none" },
    ],
  };
  const [opening, again] = ["Is it in?", "And now?"].map((content) => ({ role: "user", content }));
  const SENT = [opening, { ...EARLIER.OpenAI[0], content: null }, EARLIER.OpenAI[1], again];

  for (const [dialect, earlier] of Object.entries(EARLIER)) {
    it(`sends a conversation's earlier calls from ${dialect} as calls`, async () => {
      await project({ tools: [STOCK] }, [{ messages: [opening, ...earlier, again] }]).run();
      assert.deepEqual(bodies("clerk")[0].messages, SENT);
    });
  }

  it("does so for a history, also in a prompt, but not for text that looks like a call", async () => {
    const row = { history: [opening, ...EARLIER.OpenAI], input: "And now?" };
    await project({}, [{ ...row, system: "Be brief." }]).run();
    assert.deepEqual(bodies("clerk")[0].messages.slice(1), SENT);

    const files = { "p.prompt": '{{history}}{{role "user"}}{{input}}' };
    await project({ prompt: "p.prompt" }, [row], undefined, files).run();
    assert.deepEqual(bodies("clerk")[1].messages, SENT);

    const lookalike = { role: "assistant", content: JSON.stringify({ tool_calls: [callOf] }) };
    await project({}, [{ messages: [opening, lookalike, EARLIER.OpenAI[1], again] }]).run();
    const asText = [opening, lookalike, { role: "user", content: "none" }, again];
    assert.deepEqual(bodies("clerk")[2].messages, asText);
  });

  describe("in a prompt file", () => {
    async function sent(name: string, text: string, suite = {}) {
      await project({ prompt: name, ...suite }, [ASK], undefined, { [name]: text }).run();
      return bodies("clerk")[0];
    }

    it("sends Prompty 2's as Prompty does: strict, and without bound parameters", async () => {
      const { tools } = await sent(
        "p.prompty",
        `---
tools:
  - name: hold
    kind: function
    strict: true
    bindings: { member: who }
    parameters:
      - { name: days, kind: float, required: true }
      - { name: branch, kind: string, enumValues: [east] }
      - { name: member, kind: string }
---
user:
{{input}}`,
      );
      assert.deepEqual(tools[0].function, {
        name: "hold",
        strict: true,
        parameters: {
          type: "object",
          properties: {
            days: { type: "number" },
            branch: { type: ["string", "null"], enum: ["east", null] },
          },
          required: ["days", "branch"],
          additionalProperties: false,
        },
      });
    });

    it("sends those among Prompty 1's parameters, with its choice", async () => {
      const tools = [{ type: "function", function: STOCK }];
      const settings = JSON.stringify({ model: { parameters: { tools, tool_choice: "none" } } });
      const body = await sent("p.prompty", `---\n${settings}\n---\nuser:\n{{input}}`);
      assert.deepEqual([body.tools, body.tool_choice], [tools, "none"]);
    });

    it("defines Dotprompt's names from the suite, and stops at one that it cannot", async () => {
      const text = "---\ntoolChoice: required\ntools: [stock]\n---\n{{input}}";
      await assert.rejects(sent("p.prompt", text), /^.*p\.prompt:3:9: .*"stock" has no definition/);
      const body = await sent("p.prompt", text, { tools: [STOCK] });
      assert.deepEqual([body.tools[0].function, body.tool_choice], [STOCK, "required"]);
    });

    it("stops at a connection", async () => {
      const text = "---\ntools:\n  - { name: files, kind: mcp }\n---\nuser:\n{{input}}";
      await assert.rejects(sent("p.prompty", text), /p\.prompty:3:5: .*"files" is run by a server/);
    });
  });
});
