import assert from "node:assert/strict";
import { connect } from "../../../src/app/models/connect";
import { registerProvider } from "../../../src/library/register";
import { NO_KEYS } from "../support/judging";
import { answering, QUESTION, TOOLS, withImage } from "./tool-talk";

async function own(provider: object, reply: unknown = "Noon.") {
  const requests = [];
  const complete = (request) => (requests.push(request), reply as never);
  registerProvider({ name: "parts", version: 1, complete, ...provider });
  const model = await connect({ model: "custom:parts" }, NO_KEYS);
  const ask = (request) => model.complete(request, { signal: new AbortController().signal });
  return { ask, requests };
}

describe("a program's own provider", () => {
  it("is given no tools or images unless it says that it passes them on", async () => {
    const { ask, requests } = await own({});
    const failing = (part) => ({
      remedy: "fail-row",
      message: new RegExp(`accepts: \\["${part}"\\]`),
    });
    await assert.rejects(ask({ messages: [withImage()] }), failing("images"));
    await assert.rejects(ask({ messages: [QUESTION], tools: TOOLS }), failing("tools"));
    assert.equal((await ask({ messages: [QUESTION] })).text, "Noon.");
    assert.equal(requests.length, 1);
  });

  it("gets them if it does, and gives calls", async () => {
    const toolCalls = [{ name: "tides", arguments: { port: "Oban" } }];
    const { ask, requests } = await own(
      { accepts: ["images", "tools"] },
      { text: "", toolCalls, thinking: "Hm.", resend: { seal: 1 } },
    );
    const reply = await ask({ messages: [withImage()], tools: TOOLS });
    assert.deepEqual([requests[0].messages, requests[0].tools], [[withImage()], TOOLS]);
    assert.deepEqual([reply.toolCalls[0].arguments, reply.thinking], ['{"port":"Oban"}', "Hm."]);

    await ask({ messages: [QUESTION, ...answering(reply)], tools: TOOLS });
    const [, turn, result] = requests[1].messages;
    assert.deepEqual(turn.resend, { seal: 1 });
    assert.match(result.toolCallId, /^\w+$/);
  });

  it("is told of a call without a name", async () => {
    const { ask } = await own({ accepts: ["tools"] }, { text: "", toolCalls: [{ function: {} }] });
    await assert.rejects(ask({ messages: [QUESTION], tools: TOOLS }), /a tool call without a name/);
  });
});
