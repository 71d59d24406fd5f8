import assert from "node:assert/strict";
import { rowJson } from "../../../src/core/export/result-json";
import { splitThinking } from "../../../src/core/thinking";
import { scores } from "../../harness/model-server";
import { useProjects } from "./support";

describe("thinking", () => {
  for (const [text, thinking] of [
    ["<think>Or 5?</think>4", "Or 5?"],
    ["\n<think>\nOr 5?\n</think>\n\n4", "Or 5?"],
    ["Or 5?</think>4", "Or 5?"],
    ["Or five\n</think>\n\n4", "Or five"],
    ["<think> maybe five </think> 4", "maybe five"],
    ["<think>\n\n</think>\n\n4", ""],
    ["<thinking>a</thinking>\n<thinking>b</thinking>4", "a\n\nb"],
    ["[THINK]Or 5?[/THINK]4", "Or 5?"],
    ["<think>It ends at `</think>`.\n</think>4", "It ends at `</think>`."],
  ]) {
    it(`is taken off ${JSON.stringify(text)}`, () => {
      assert.deepEqual(splitThinking(text), { answer: "4", thinking });
    });
  }

  for (const text of [
    "Models write <think>their thoughts</think> first.",
    "The block ends at </think>, and the answer follows.",
    "Split on `</think>` and keep the rest.",
    'Use text.split("</think>")[-1].',
    "Like this:\n```\nthoughts\n</think>\nanswer\n```",
    '{"stop": "a</think>b"}',
    "<think> is a tag, which </think> closes.",
    "</think> is the closing tag.",
  ]) {
    it(`is only mentioned in ${JSON.stringify(text)}`, () => {
      assert.deepEqual(splitThinking(text), { answer: text });
    });
  }

  describe("in a run", () => {
    const bench = useProjects();

    function project(reply: unknown, suite = {}) {
      bench.server.respond = (request) =>
        request.body.model === "judge" ? scores(request, 10) : (reply as string);
      const target = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
      return bench.project({ target, ...suite });
    }
    const withReasoning = (content: string) => ({
      body: { choices: [{ message: { content, reasoning_content: "Or 5?" } }] },
    });

    it("is kept from the checks and the judge, and kept for display, also from the cache", async () => {
      const checks = ["json", { notContains: "5" }];
      const { run } = project('<think>Or 5?</think>{"sum":4}', { checks });
      for (const { records } of [await run(), await run()]) {
        const { pass, thinking } = rowJson(records[0]);
        assert.deepEqual([records[0].content.output, pass, thinking], ['{"sum":4}', true, "Or 5?"]);
      }
      assert.equal(bench.server.requests.length, 2);
      assert.doesNotMatch(bench.server.requests[1].text, /Or 5/);
    });

    it("is kept where the API gives it apart", async () => {
      const [{ content }] = (await project(withReasoning("4")).run()).records;
      assert.deepEqual([content.output, content.thinking], ["4", "Or 5?"]);
    });

    it("makes the row an error if nothing follows it", async () => {
      for (const reply of ["<think>Or 5?</think>\n", "<think>Or 5?", "Or 5?\n</think>"]) {
        const { error, records } = await project(reply).run();
        assert.match(error.message, /gave only thinking/);
        assert.equal(records[0].content.thinking, "Or 5?");
      }
    });

    it("stays with keepThinking", async () => {
      const { records } = await project("<think>a</think>4", { keepThinking: true }).run();
      assert.equal(records[0].content.output, "<think>a</think>4");
    });

    it("stays in a dataset's own output, with a notice", async () => {
      const rows = [{ input: "2+2?", output: "<think>a</think>4" }];
      const { view, records } = await bench.project({}, {}, rows).run();
      assert.equal(records[0].content.output, rows[0].output);
      assert.match(view.header.notices.join(), /starts with a model's thinking in 1 row/);
    });
  });
});
