import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ImproveProgress } from "../../../src/core/improve/report";
import { listRunIds } from "../../../src/store/journal-paths";
import { startModelServer } from "../../harness/model-server";
import { blocksOf, chanceOf } from "../alignment/bench";
import {
  answering,
  edit,
  fixing,
  GAPS,
  idling,
  PROMPT,
  questions,
  ruleFor,
  seenByWriter,
  Shop,
  textOf,
} from "./shop";
import { tally } from "./trials";

const CHECKED = { judge: "none", checks: [{ contains: "Right" }] };
const rows = questions(60);
const hasGap = (id: string): boolean => Number(id.slice(1)) % 4 < 2;

describe("improving a prompt", () => {
  it("finds the missing rules, proves them on the test rows, and replays for nothing", async () => {
    const shop = new Shop(rows);
    const task = await shop.prepare();
    const estimate = await task.estimate();
    assert.equal(shop.calls, 0);
    const steps: ImproveProgress[] = [];
    const report = await task.start({
      onEvent: (event) => event.type === "improve" && steps.push(event.progress),
    });

    const { train, validation, test } = report.rows;
    assert.deepEqual([...train, ...validation, ...test].sort(), rows.map(({ id }) => id).sort());
    assert.equal(report.verdict, "better");
    assert.equal(report.delta, test.filter(hasGap).length / test.length);
    assert.deepEqual(
      report.proof!.moved.map(({ id }) => id),
      test.filter(hasGap),
    );
    assert.equal(report.proof!.moved[0].original.output, "A guess");
    assert.match(report.proof!.moved[0].edited.output, /^Right/);
    assert.deepEqual(report.reasons.toSorted(), GAPS.map(ruleFor));
    assert.equal(report.prompt, `${report.reasons.toReversed().join("\n")}\n${PROMPT}`);
    assert.equal(report.ended, "nothing-fails");
    assert.equal(report.calls, shop.calls);
    assert.ok(shop.calls <= estimate!.calls && shop.tokens <= estimate!.tokens);

    assert.deepEqual(seenByWriter(shop, rows, [...validation, ...test]), []);
    assert.notDeepEqual(seenByWriter(shop, rows, train), []);
    assert.match(blocksOf(shop.asked.writer[0]).get("CASE 1 FEEDBACK")!, /ignores the policy/);
    for (const id of test) {
      const mark = `#0-${id.slice(1)}#`;
      assert.equal(shop.asked.target.filter((one) => textOf(one).includes(mark)).length, 2);
    }
    assert.deepEqual(
      [...new Set(steps.map(({ stage }) => stage))],
      ["original", "writing", "screening", "validating", "testing"],
    );
    assert.equal(steps.at(-1)!.calls, shop.calls);
    assert.equal(readFileSync(join(shop.folder, "reply.prompt.md"), "utf8"), PROMPT);
    assert.deepEqual(listRunIds(join(shop.folder, ".judgelens")), []);

    const again = await shop.prepare();
    assert.equal((await again.estimate())!.calls, 0);
    const replayed = await again.start();
    assert.deepEqual([replayed.calls, replayed.prompt], [0, report.prompt]);
    assert.deepEqual(replayed.interval, report.interval);
  });

  const members = ["a", "b", "c"].map((name) => `openai-compatible:${name}`);
  const suites: Record<string, [suite: object, feedback: RegExp]> = {
    "checks alone": [CHECKED, /Failed the check contains "Right"/],
    classes: [{ judge: undefined, classify: { column: "gold" } }, /Right: (refund|warranty)/],
    "a rubric": [{ mode: "rubric", rubric: [{ id: "right", text: "It is right." }] }, /policy/],
    "a jury": [{ judge: undefined, jury: members }, /policy/],
  };
  for (const [name, [suite, feedback]] of Object.entries(suites)) {
    it(`works with ${name}`, async () => {
      const classed = rows.map((row) => ({ ...row, gold: `Right: ${String(row.topic)}` }));
      const shop = new Shop(classed, suite);
      assert.equal((await shop.improve()).verdict, "better");
      assert.match(blocksOf(shop.asked.writer[0]).get("CASE 1 FEEDBACK")!, feedback);
    });
  }

  it("offers nothing, and spends no test row, where no edit helps", async () => {
    const shop = new Shop(rows, CHECKED);
    shop.writer = idling;
    const report = await shop.improve();
    assert.deepEqual(
      [report.state, report.verdict, report.prompt, report.proof, report.ended],
      ["complete", "inconclusive", null, null, "no-more-gains"],
    );
    assert.ok(report.candidates.slice(1).every(({ fate }) => fate === "screened-out"));
    const sent = shop.asked.target.map(textOf).join();
    assert.ok(report.rows.test.every((id) => !sent.includes(`#0-${id.slice(1)}#`)));
  });

  it("tries no refused edit, and tells the writer why", async () => {
    const shop = new Shop(rows, CHECKED);
    shop.writer = (request) =>
      shop.asked.writer.length === 1
        ? JSON.stringify({ reason: "Shorter.", prompt: "Be brief." })
        : fixing(request);
    const report = await shop.improve();
    assert.deepEqual([report.candidates[1].fate, report.verdict], ["refused", "better"]);
    assert.ok(shop.asked.target.every((request) => !textOf(request).includes("Be brief.")));
    assert.match(blocksOf(shop.asked.writer[1]).get("EARLIER EDITS")!, /Shorter.*drops "input"/);
  });

  it("drops an edit that breaks more than it fixes, before the last validation row", async () => {
    const shop = new Shop(questions(160, 0, ["refund", "delivery", "account", "login"]), CHECKED);
    const usual = answering();
    shop.target = (request) =>
      /Look up[^]*about (?!refund)/.test(textOf(request)) ? "A guess" : usual(request);
    shop.writer = (request) => edit(request, ruleFor("refund"));
    const report = await shop.improve();
    assert.deepEqual([report.candidates[1].fate, report.prompt], ["dropped", null]);
    const tried = shop.asked.target.filter((request) => textOf(request).includes("Look up"));
    assert.ok(tried.length < report.rows.validation.length, `${tried.length} rows`);
  });

  it("never calls it better thanks to rows in error", async () => {
    const shop = new Shop(rows, CHECKED);
    const task = await shop.prepare();
    const lost = task.plan.rows.test.filter((id) => !hasGap(id)).map((id) => `#0-${id.slice(1)}#`);
    const usual = answering();
    shop.target = (request) => {
      const text = textOf(request);
      if (text.includes("Look up") && lost.some((mark) => text.includes(mark)))
        throw new Error("No.");
      return usual(request);
    };
    const { verdict, proof } = await task.start();
    assert.deepEqual(
      [verdict, proof!.doubt, proof!.missing],
      ["inconclusive", "missing-rows", lost.length],
    );
  });

  for (const stage of ["validating", "testing"]) {
    it(`gives no winner after Stop while ${stage}, and resumes from the cache`, async () => {
      const shop = new Shop(rows, CHECKED);
      const stop = new AbortController();
      const report = await shop.improve(
        {},
        {},
        {
          signal: stop.signal,
          onEvent: (event) =>
            event.type === "improve" && event.progress.stage === stage && stop.abort(),
        },
      );
      assert.deepEqual([report.state, report.prompt, report.winner], ["cancelled", null, null]);
      assert.equal((await shop.improve()).verdict, "better");
      assert.equal(new Set(shop.asked.target.map(textOf)).size, shop.asked.target.length);
    });
  }

  it("fixes a failure that no validation row has", async () => {
    const easy = questions(60, 0, ["delivery"]);
    const shop = new Shop(easy, CHECKED);
    const { train, test } = (await shop.prepare()).plan.rows;
    const hard = [train[0], test[0]].map((id) => `#0-${id.slice(1)}#`);
    shop.target = (request) => {
      const text = textOf(request);
      return hard.some((mark) => text.includes(mark)) && !text.includes("Look") ? "No" : "Right";
    };
    shop.writer = (request) => edit(request, "Look twice.");
    const { verdict, prompt } = await shop.improve();
    assert.deepEqual([verdict, prompt], ["inconclusive", `Look twice.\n${PROMPT}`]);
  });

  it("stops, and blames no edit, when the target goes down", async () => {
    const server = await startModelServer(() =>
      shop.asked.writer.length > 0 ? { status: 500 } : "A guess",
    );
    const target = { model: "openai-compatible:served", baseUrl: server.baseUrl };
    const shop = new Shop(rows, { ...CHECKED, target });
    const { state, error, candidates } = await shop.improve().finally(() => server.close());
    assert.deepEqual([state, error!.code], ["stopped", "target-server"]);
    assert.equal(candidates.at(-1)!.fate, "unfinished");
  });

  it("stops with the writer's error if it never gives an edit", async () => {
    const shop = new Shop(rows, CHECKED);
    shop.writer = () => "Gladly!";
    const { state, error } = await shop.improve();
    assert.deepEqual([state, error!.code], ["stopped", "writer-invalid-reply"]);
  });

  describe("under a budget", () => {
    it("says before spending how much more it takes, and that is enough", async () => {
      for (const measure of ["calls", "tokens", "cost"] as const) {
        const price = { input: 1, output: 2 };
        const names = ["target", "judge", "writer"].map((role) => `openai-compatible:${role}`);
        const prices = Object.fromEntries(names.map((name) => [name, price]));
        const shop = new Shop(rows, { prices });
        const limit = measure === "cost" ? 0.01 : 10;
        const { shortfall } = await shop.improve({ budget: { [measure]: limit } });
        assert.deepEqual([shortfall?.reason, shop.calls], ["budget-too-small", 0]);
        const enough = limit + shortfall!.needed;
        const report = await shop.improve({ budget: { [measure]: enough } });
        assert.deepEqual([report.shortfall, report.proof?.missing], [null, 0], measure);
        const spent = { calls: shop.calls, tokens: shop.tokens, cost: report.spending.cost! };
        assert.ok(spent[measure] <= enough, measure);
      }
    });

    it("counts repairs, and still ends with a verdict", async () => {
      const shop = new Shop(rows);
      const usual = shop.judge;
      shop.judge = (request) => {
        const first = { ...request, messages: request.messages.slice(0, 2) };
        const isRepair = request.messages.length > 2;
        return !isRepair && chanceOf(`repair ${textOf(first)}`) < 0.4 ? "Hm." : usual(first);
      };
      const { shortfall } = await shop.improve({ budget: { calls: 1 } });
      const calls = 30 + shortfall!.needed;
      const report = await shop.improve({ budget: { calls } });
      assert.ok(shop.asked.judge.some(({ messages }) => messages.length > 2));
      assert.ok(shop.calls <= calls && report.calls === shop.calls, `${shop.calls} calls`);
      assert.deepEqual(
        [report.state, report.ended, report.proof?.missing],
        ["complete", "budget", 0],
      );
    });

    it("replays a search that the budget ended, and goes no further", async () => {
      const shop = new Shop(rows, CHECKED);
      const { shortfall } = await shop.improve({ budget: { calls: 1 } });
      const budget = { calls: 1 + shortfall!.needed };
      const first = await shop.improve({ budget });
      const second = await shop.improve({ budget });
      assert.deepEqual([first.ended, second.calls, second.prompt], ["budget", 0, first.prompt]);
    });

    it("calls nothing if the day's budget could not pay for the proof", async () => {
      const shop = new Shop(rows, CHECKED);
      const { state, error } = await shop.improve({ dailyBudget: { calls: 20 } });
      assert.deepEqual([state, error!.code, shop.calls], ["stopped", "daily-budget", 0]);
    });
  });

  describe("the split", () => {
    const partsOf = async (some: object[], seed = 0, files = {}) => {
      const { plan } = await new Shop(some, CHECKED, files).prepare({}, { seed });
      return plan.rows;
    };

    it("keeps each row's part when rows without ids are added or moved", async () => {
      const bare = questions(120).map(({ input }) => ({ input }));
      const before = await partsOf(bare.slice(0, 70));
      const after = await partsOf(bare.toReversed());
      for (const part of ["train", "validation", "test"] as const)
        assert.ok(before[part].length > 8 && before[part].every((id) => after[part].includes(id)));
      assert.notDeepEqual((await partsOf(bare.slice(0, 70), 1)).test, before.test);
    });

    it("keeps rows that share an input together, whatever their letter case", async () => {
      const twins = rows.map(({ id, input }) => ({
        id: `${String(id)}b`,
        input: input.toUpperCase(),
      }));
      for (const ids of Object.values(await partsOf([...rows, ...twins])))
        assert.deepEqual(
          ids.slice(ids.length / 2),
          ids.slice(0, ids.length / 2).map((id) => `${id}b`),
        );
    });

    it("goes by the prompt's variables in rows that have no input", async () => {
      const some = rows.flatMap(({ id, input }) =>
        [1, 2].map((copy) => ({ id: `${String(id)}.${copy}`, ticket: input, note: copy })),
      );
      const { test } = await partsOf(some, 0, { "reply.prompt.md": "Answer {{ticket}}" });
      assert.equal(new Set(test.map((id) => id.split(".")[0])).size * 2, test.length);
      assert.ok(test.length > 16);
    });

    it("trains on rows that the prompt or the judge quotes", async () => {
      const [one, other] = (await partsOf(rows)).test.map((id) => rows[Number(id.slice(1))]);
      const examples = [{ input: other.input, output: "A guess", verdict: "fail" }];
      const shop = new Shop(rows, { examples }, { "reply.prompt.md": `${one.input}\n${PROMPT}` });
      const { train } = (await shop.prepare()).plan.rows;
      assert.ok([one, other].every(({ id }) => train.includes(id as string)));
    });

    it("says how many more rows it takes, and spends nothing", async () => {
      const shop = new Shop([...questions(12), ...questions(3).map(({ input }) => ({ input }))]);
      const { shortfall } = await shop.improve();
      assert.deepEqual([shortfall?.reason, shortfall?.needed, shop.calls], ["too-few-rows", 8, 0]);
      for (let seed = 0; seed < 5; seed++) {
        const { train, validation, test } = await partsOf(questions(20), seed);
        assert.ok(train.length >= 4 && validation.length >= 4 && test.length >= 8);
      }
    });
  });

  it("shows the writer a focus's training rows first, and nothing else of it", async () => {
    const shop = new Shop(rows, CHECKED);
    const named = rows.filter(({ topic }) => topic === "warranty");
    const definition = named.map(({ input }) => input).join(" ");
    const focus = { name: definition, definition, rows: named.map(({ id }) => id as string) };
    const report = await shop.improve({}, { focus });
    assert.equal(report.reasons[0], ruleFor("warranty"));
    assert.doesNotMatch(textOf(shop.asked.writer[0]), /refund/);
    assert.deepEqual(seenByWriter(shop, rows, report.rows.test), []);
  });

  it("improves a prompt file of a promptfoo config", async () => {
    const config = {
      prompts: ["file://ask.txt"],
      providers: ["openai:gpt-4o-mini"],
      defaultTest: { assert: [{ type: "contains", value: "Right" }] },
      tests: rows.map(({ input }) => ({ vars: { ticket: input } })),
    };
    const files = { "promptfooconfig.yaml": JSON.stringify(config), "ask.txt": "Do {{ticket}}" };
    const models = { target: "openai-compatible:target", writer: "openai-compatible:writer" };
    const task = await new Shop([], {}, files).prepare(models, {}, "promptfooconfig.yaml");
    assert.equal((await task.start()).verdict, "better");
  });

  it("needs one prompt", async () => {
    const files = { "other.prompt.md": PROMPT };
    const several = new Shop(rows, { prompt: ["reply.prompt.md", "other.prompt.md"] }, files);
    await assert.rejects(several.prepare(), /several: reply.prompt.md, other.prompt.md. Choose/);
    const { plan } = await several.prepare({ prompt: join(several.folder, "other.prompt.md") });
    assert.match(plan.original.path, /other.prompt.md$/);
    await assert.rejects(new Shop(rows, { prompt: undefined }).prepare(), /no prompt to improve/);
    const program = new Shop(rows, { prompt: undefined, target: { command: "node app.js" } });
    await assert.rejects(program.prepare(), /The target is a program/);
  });

  it("is not fooled by gains on the validation rows that are noise", async () => {
    const { better, winners } = await tally(12, {
      rows: 30,
      writer: "idle",
      noise: 0.3,
      copies: 2,
    });
    assert.ok(winners >= 6 && better <= 1, `${winners} winners, ${better} better`);
  });
});
