import assert from "node:assert/strict";
import { OPEN_KEYS } from "../../../src/app/jobs/jobs";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { useProjects } from "./support";

const PING = { name: "ping", description: "Pings." };

describe("a suite's keys for tools", () => {
  for (const [suite, path, message] of [
    [{ tools: [{ name: "ping" }] }, "tools.0", /needs a description or parameters/],
    [{ tools: [PING, PING] }, "tools.1", /a second time/],
    [{ tools: [{ type: "mcp" }] }, "tools.0", /does not connect/],
    [{ toolResults: [{ tool: "ping" }] }, "toolResults.0", /either a result or an error/],
    [{ toolResults: [{ tool: "ping", result: 1, args: {} }] }, "toolResults.0.args", /arguments/],
    [{ maxSteps: 0 }, "maxSteps", /from 1 to 100/],
  ] as const) {
    it(`refuses ${JSON.stringify(suite)}`, () => {
      const [mistake] = checkSuite(suite).mistakes;
      assert.equal(mistake.path.join("."), path);
      assert.match(mistake.message, message);
    });
  }

  it("are closed to the clients of the REST service", () => {
    const keys = ["tools", "toolResults", "maxSteps", "keepThinking"];
    assert.deepEqual(
      keys.filter((key) => key in OPEN_KEYS),
      [],
    );
  });
});

describe("the choice of tools, and built-in ones", () => {
  const bench = useProjects();

  /** The server refuses every request, as only what was sent matters. */
  async function sent(provider: string, row: object) {
    bench.server.respond = () => ({ status: 400, body: { error: { message: "No." } } });
    const target = { model: `${provider}:m`, baseUrl: bench.server.baseUrl };
    await bench.project({ target, tools: [PING] }, {}, [{ input: "Hi", ...row }]).run({ key: "k" });
    const { body } = bench.server.requests.findLast(({ body }) => body.messages ?? body.contents);
    return JSON.parse(JSON.stringify(body));
  }

  it("go to Anthropic in its form", async () => {
    const search = { type: "web_search_20250305", name: "web_search", max_uses: 2 };
    const row = { tools: [search, "ping"], tool_choice: "required", parallel_tool_calls: false };
    const { tools, tool_choice } = await sent("anthropic", row);
    assert.deepEqual([tools[0], tools[1].name], [search, "ping"]);
    assert.deepEqual(tool_choice, { type: "any", disable_parallel_tool_use: true });
  });

  it("go to Gemini in its form", async () => {
    const row = {
      tools: [{ googleSearch: {} }, "ping"],
      tool_choice: { type: "tool", name: "ping" },
    };
    const { tools, toolConfig } = await sent("gemini", row);
    assert.deepEqual(tools[0], { googleSearch: {} });
    assert.deepEqual(toolConfig.functionCallingConfig, {
      mode: "ANY",
      allowedFunctionNames: ["ping"],
    });
  });

  it("stop the run where the API cannot force a call, and withhold forbidden tools", async () => {
    await assert.rejects(sent("ollama", { tool_choice: "required" }), /cannot be made to call/);
    assert.equal((await sent("ollama", { tool_choice: "none" })).tools, undefined);
  });
});
