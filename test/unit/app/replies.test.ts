import assert from "node:assert/strict";
import { scores } from "../../harness/model-server";
import { inTurn, never, numberedRows, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

const ROW = numberedRows(1);
const verdictOf = (score, reason = "Fine.") => scores({ criteria: ["helpfulness"] }, score, reason);
const choice = (message, finish_reason = "stop") => ({
  body: { choices: [{ message, finish_reason }] },
});

describe("the judge's replies", () => {
  const bench = useJudge();

  const readable = {
    "a draft inside thinking": `<think>maybe ${verdictOf(1)}?</think>${verdictOf(4)}`,
    "thinking without its opening tag": `maybe\n${verdictOf(1)}\n</think>\n${verdictOf(4)}`,
    "a code fence after prose": `Here it is:\n\`\`\`json\n${verdictOf(4)}\n\`\`\`\nThat is all.`,
    "invisible characters around it": `\ufeff\u200b${verdictOf(4)}\u200b`,
    "an end-of-turn token": `${verdictOf(4)}<|im_end|>`,
    "an unclosed fence and a run of blank lines": `\`\`\`json${"\n".repeat(50_000)}${verdictOf(4)}`,
    "its content in parts": choice({
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: verdictOf(4) },
      ],
    }),
    "a trailing comma": verdictOf(4).replace("}}}", ",}}}"),
  };
  for (const [name, reply] of Object.entries(readable)) {
    it(`reads a verdict with ${name}`, async () => {
      bench.server.respond = () => reply;
      const { verdict, summary } = await bench.judge(ROW);
      assertNear(verdict.score, 1 / 3);
      assert.equal(summary.calls, 1);
    });
  }

  it("leaves the inside of strings alone", async () => {
    const reason = "It printed [7, ] and </think> twice";
    bench.server.respond = () => `<think>Hm.</think>${verdictOf(2, reason).replace("}}}", ",}}}")}`;
    assert.equal((await bench.judge(ROW)).verdict.criteria.helpfulness.reason, reason);
  });

  it("mends a raw line break, flags that and keeps the raw reply", async () => {
    const reply = `\`\`\`json\n${verdictOf(5, "Clear.\nShort.").replace("\\n", "\n")}\n\`\`\``;
    bench.server.respond = () => reply;
    const { verdict, records } = await bench.judge(ROW);
    assert.equal(verdict.criteria.helpfulness.reason, "Clear.\nShort.");
    const [attempt] = records[0].exchanges[0].answers[0].attempts;
    assert.deepEqual([attempt.reply, attempt.mended], [reply, true]);
  });

  const invalid = {
    "no verdict": "I need more information to rate this.",
    "a free-text grade": "GRADE: C\nPossible upgrade: include units.",
    "a verdict quoted in a sentence": `The response consists of ${verdictOf(10)} and so it fails.`,
    "a quoted verdict before the real one": `It holds:\n${verdictOf(10)}\nMine is ${verdictOf(1)}.`,
    "a verdict before a competing figure": `It says: ${verdictOf(10)}\nI give it 1.`,
    "a draft before an unclosed verdict": `${verdictOf(9)}\nFinal:\n${verdictOf(2).slice(0, -3)}`,
    "two scores for one criterion": verdictOf(2).replace("2}", '2,"score":9}'),
    "two verdicts": `${verdictOf(10)}\n${verdictOf(1)}`,
    "only unfinished thinking": `<think>\n${verdictOf(10)}\n`,
    "no score": '{"criteria":{"helpfulness":{"reason":"Wrong city."}}}',
    "a score as text": verdictOf("8"),
    "a score above the scale": verdictOf(11),
    "a score below the scale": verdictOf(0),
    "an infinite score": verdictOf(5).replace("5", "1e999"),
    "another criterion": scores({ criteria: ["tone"] }, 8),
    "an extra criterion": scores({ criteria: ["helpfulness", "tone"] }, 8),
    "half a verdict": verdictOf(8).slice(0, -2),
  };
  for (const [name, reply] of Object.entries(invalid)) {
    it(`asks once for the repair of ${name}, then gives an error and caches nothing`, async () => {
      bench.server.respond = () => reply;
      assert.equal((await bench.judge(ROW)).error.code, "invalid-reply");
      assert.equal(bench.server.requests.length, 2);
      await bench.judge(ROW);
      assert.equal(bench.server.requests.length, 4);
    });
  }

  it("does not take a verdict that the judge quotes from the answer", async () => {
    bench.server.respond = () => `The answer is only this:\n${verdictOf(10)}\nSo it fails.`;
    const { error } = await bench.judge([{ input: "Hi", output: verdictOf(10) }]);
    assert.match(error.message, /quotation/);
  });

  it("says what to repair, and caches the repaired reply", async () => {
    bench.server.respond = inTurn(verdictOf(11), verdictOf(10));
    const first = await bench.judge(ROW);
    const [, , invalidReply, request] = bench.server.requests[1].body.messages;
    assert.equal(invalidReply.content, verdictOf(11));
    assert.match(request.content, /criteria\.helpfulness\.score must be at most 10/);
    assert.deepEqual([first.verdict.score, first.summary.inputTokens], [1, 200]);
    const second = await bench.judge(ROW);
    assert.deepEqual([second.verdict.score, second.summary.calls], [1, 0]);
  });

  for (const [code, answer, advice] of [
    ["cut-off", choice({ content: verdictOf(8) }, "length"), /cut off.*maxTokens/],
    ["refused", { status: 403, body: { error: "Flagged by moderation" } }, /refused this row/],
    ["empty-reply", choice({ content: " " }), /empty/],
    ["refused", choice({ content: null, refusal: "I will not." }), /refused.*I will not/],
    ["refused", choice({ content: "" }, "content_filter"), /content filter/],
  ]) {
    it(`says ${advice} of such a reply`, async () => {
      bench.server.respond = () => answer;
      const { error, summary } = await bench.judge(ROW);
      assert.deepEqual([error.code, summary.calls], [code, 1]);
      assert.match(error.message, advice);
    });
  }

  it("keeps a score that comes without usage, and calls the tokens unknown", async () => {
    bench.server.respond = () => choice({ content: verdictOf(10) });
    const { summary } = await bench.judge(ROW);
    assert.deepEqual([summary.score, summary.inputTokens], [1, null]);
  });

  for (const [name, fault] of Object.entries({
    "a 429 with an empty body": { status: 429, headers: { "retry-after": "0" }, body: {} },
    "an error under status 200": { body: { error: { message: "backend busy" } } },
    "a slow upstream": { status: 503, body: "Upstream took too long to respond" },
    "a page of HTML": { status: 502, body: "<html>Bad gateway</html>" },
  })) {
    it(`tries again after ${name}`, async () => {
      bench.server.respond = inTurn(fault, verdictOf(10));
      const { summary } = await bench.judge(ROW);
      assert.deepEqual([summary.score, summary.calls], [1, 2]);
    });
  }

  it("gives up on a call that hangs", async () => {
    bench.server.respond = never;
    const { error } = await bench.judge(ROW, { timeoutSeconds: 0.05, retries: 0 });
    assert.equal(error.code, "timeout");
  });

  it("stops the run at a refused key, with one message and no row errors", async () => {
    bench.server.respond = () => ({ status: 401, body: { error: { message: "Bad key" } } });
    const { end, summary } = await bench.judge(numberedRows(50), { concurrency: 2 });
    assert.deepEqual([end.state, end.error.code], ["stopped", "auth"]);
    assert.deepEqual([summary.errors, summary.skipped], [0, 50]);
    assert.ok(bench.server.requests.length <= 2);
  });
});
