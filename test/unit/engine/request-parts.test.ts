import assert from "node:assert/strict";
import { ANY_TEXT } from "../../../src/core/judging/reply-format";
import { cacheKeysFor } from "../../../src/core/models/reply-cache";
import { DEFAULT_MODE } from "../../../src/core/modes/modes";
import { estimateUsage } from "../../../src/core/spending/cost";
import { resolveSettings } from "../../../src/core/suite/resolve";
import { Session } from "../../../src/engine/session";
import { FileCache } from "../../../src/store/caches";
import { mergeCaches } from "../../../src/store/merge-cache";
import { scratchFolder } from "../../harness/scratch";
import { fault, freshModel, replies, useSimulation } from "../providers/simulation";
import { ANTHROPIC_BLOCKS, CALLING, PNG, QUESTION, TOOLS, withImage } from "../providers/tool-talk";

const CALL = { id: "t1", name: "clock", arguments: "{}" };
const image = (more) => ({ messages: [{ ...QUESTION, images: [{ url: PNG, at: 0, ...more }] }] });
const tool = (more) => ({ messages: [QUESTION], tools: [{ name: "clock", ...more }] });
const turn = (call, more = {}, toolCallId = "t1") => ({
  messages: [
    QUESTION,
    { role: "assistant", content: "", toolCalls: [{ ...CALL, ...call }], ...more },
    { role: "tool", content: "Noon", toolCallId },
  ],
});

/** Each differs from another in one thing. */
const REQUESTS = [
  { messages: [QUESTION] },
  ...[{}, { url: `${PNG}AA` }, { at: 1 }, { detail: "low" }].map(image),
  ...[{}, { name: "watch" }, { description: "Now." }, { parameters: {} }, { strict: true }].map(
    tool,
  ),
  ...[{}, { id: "t2" }, { name: "watch" }, { arguments: '{"a":1}' }].map((call) => turn(call)),
  turn({}, { resend: { signature: "a" } }),
  turn({}, {}, "t2"),
];

describe("a request's tools, calls and images", () => {
  const bench = useSimulation();

  async function inSession(provider: string, store: string | undefined, work) {
    const session = new Session({
      ...resolveSettings({ suite: { judge: "offline" } }, DEFAULT_MODE),
      models: { judges: [], target: await bench.connect(provider) },
      caches: { target: store && new FileCache(store) },
    });
    try {
      return await work((request) => session.ask("target", request, ANY_TEXT));
    } finally {
      session.close();
    }
  }

  for (const cached of [true, false]) {
    it(`tell calls apart ${cached ? "with" : "without"} a cache`, async () => {
      bench.server.respond = () => "Noon.";
      await inSession("openai:m", cached ? scratchFolder() : undefined, (ask) =>
        Promise.all([...REQUESTS, ...REQUESTS].map(ask)),
      );
      assert.equal(bench.server.requests.length, REQUESTS.length);
    });
  }

  it("leave no trace in a key when there are none", async () => {
    const keyOf = cacheKeysFor(await bench.connect("openai:m"));
    const empty = { messages: [{ ...QUESTION, images: [], toolCalls: [] }], tools: [] };
    assert.equal(keyOf(empty, 0), keyOf({ messages: [QUESTION] }, 0));
  });

  it("come back from a merged cache, with the thinking and what must be sent again", async () => {
    bench.server.respond = () => CALLING.anthropic;
    const [first, merged] = [scratchFolder(), scratchFolder()];
    const call = (ask) => ask({ messages: [QUESTION], tools: TOOLS });
    const bought = await inSession("anthropic:m", first, call);
    await mergeCaches(merged, [first]);
    const { answer } = await inSession("anthropic:m", merged, call);

    const [{ toolCalls, thinking, resend }] = answer.attempts;
    assert.deepEqual([answer.cached, bench.server.requests.length], [true, 1]);
    assert.deepEqual(toolCalls, bought.answer.attempts[0].toolCalls);
    assert.deepEqual(
      [toolCalls.length, thinking, resend],
      [2, "Look it up.", { blocks: ANTHROPIC_BLOCKS }],
    );
  });

  it("do not take a model out of service for the rows without them", async () => {
    bench.server.respond = ({ body }) =>
      typeof body.messages[0].content === "string" && !body.tools
        ? replies.openai()
        : fault(400, { message: "Bad request" });
    await inSession(freshModel("openai"), undefined, async (ask) => {
      for (const [request, code] of [
        [{ messages: [withImage()] }, "target-image"],
        [tool({}), "target-tools"],
      ]) {
        for (let count = 0; count < 101; count++)
          assert.equal((await ask(request)).result.error.code, code);
      }
      assert.equal((await ask({ messages: [QUESTION] })).result.kind, "reply");
    });
  });

  it("count in an estimate, an image by a figure that its length does not change", () => {
    const tokens = (request) => estimateUsage(request).inputTokens;
    const added = (request) => tokens(request) - tokens({ messages: [QUESTION] });
    assert.equal(added(image({})), 1000);
    assert.equal(added(image({ url: PNG + "A".repeat(100_000) })), 1000);
    const words = "word".repeat(200);
    for (const request of [tool({ description: words }), turn({ arguments: words })]) {
      assert.ok(added(request) >= 200 && added(request) < 220, String(added(request)));
    }
  });
});
