import assert from "node:assert/strict";
import { connect } from "../../../src/app/models/connect";
import { ollamaAddress } from "../../../src/providers/ollama";
import { fault, freshModel, replies, useSimulation } from "./simulation";

const OVERFLOW = fault(400, "the input length exceeds the context length");

describe("Ollama", () => {
  const bench = useSimulation();
  const windows = () => bench.bodies().map(({ options }) => options.num_ctx);

  it("gets a window that doubles for a long row and never shrinks", async () => {
    const model = freshModel("ollama");
    for (const length of [10, 9000, 30_000, 10, 900_000]) {
      const messages = [{ role: "user", content: "x".repeat(length) }];
      await bench.call(model, replies.ollama(), { messages });
    }
    assert.deepEqual(windows(), [8192, 8192, 16_384, 16_384, 32_768]);
  });

  it("gets a larger window when a row holds more tokens than was guessed", async () => {
    bench.server.respond = ({ body }) =>
      body.options.num_ctx > 8192 ? replies.ollama() : OVERFLOW;
    const rows = [{ input: "Count.", output: "1".repeat(10_000) }];
    const { summary } = await bench.judge(rows, { judge: freshModel("ollama") });
    assert.deepEqual([summary.scored, windows()], [1, [8192, 16_384]]);
  });

  it("keeps the user's window, and names it when a row overflows", async () => {
    const error = await bench.failure("ollama:m", OVERFLOW, { params: { num_ctx: 512 } });
    assert.deepEqual([error.code, error.remedy, windows()], ["too-long", "fail-row", [512]]);
    assert.match(error.message, /raise num_ctx/);
  });

  it("is free only for a local model", async () => {
    for (const [model, baseUrl, paid] of [
      ["m", "http://localhost:1", false],
      ["m", "http://192.168.1.9:1", false],
      ["m:120b-cloud", "http://localhost:1", true],
      ["m", "https://models.example", true],
    ]) {
      const connected = await connect(
        { model: `ollama:${model}`, baseUrl },
        { key: async () => undefined },
      );
      assert.equal(connected.paid, paid, `${model} at ${baseUrl}`);
    }
  });

  it("reads OLLAMA_HOST in each of its forms", () => {
    for (const [value, address] of [
      [undefined, "http://localhost:11434"],
      ["0.0.0.0", "http://127.0.0.1:11434"],
      [":1234", "http://localhost:1234"],
      [' "box:1234" ', "http://box:1234"],
      ["::1", "http://[::1]:11434"],
      ["[::]:1234", "http://[::1]:1234"],
      ["https://box/ollama", "https://box/ollama"],
    ]) {
      assert.equal(ollamaAddress(value), address);
    }
  });
});
