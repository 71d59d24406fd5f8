import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rowRequests } from "../../../src/app/run/row-requests";
import { identityOf, judgeDifference } from "../../../src/core/gate/identity";
import { calling, type JudgeRequest, scores } from "../../harness/model-server";
import { app, NODE_APP, useProjects } from "../targets/support";
import { assistant, blocksOf, user } from "./support";

const STORED = [user("One"), assistant("STORED"), user("Two"), assistant("STORED"), user("Three")];
const SECRET = { scenario: "SECRET wish", persona: "SECRET temper" };
const REFUSAL = { status: 400, body: { error: { message: "Refused." } } };

describe("playing a chat to a target", () => {
  const bench = useProjects();
  const model = (name: string) => ({
    model: `openai-compatible:${name}`,
    baseUrl: bench.server.baseUrl,
  });
  const isUser = ({ text }: JudgeRequest) => text.startsWith("You play a user");
  const sentTo = (name: string) => bench.server.requests.filter(({ body }) => body.model === name);
  const lastSent = () => sentTo("bot").at(-1).body.messages;
  const judged = () =>
    blocksOf(bench.server.requests.findLast(({ criteria }) => criteria.length > 0));

  /** The target repeats what it is told. The simulated user speaks twice, and is then done. */
  function usual(request: JudgeRequest) {
    if (request.body.model === "bot") return `Re ${request.body.messages.at(-1).content}`;
    if (!isUser(request)) return scores(request, 10);
    const turn = blocksOf(request).filter(([name]) => name.endsWith("USER")).length + 1;
    return JSON.stringify({ done: turn > 2, message: `Ask ${turn}` });
  }

  function project(suite: object, rows: object[], files = {}) {
    bench.server.respond = usual;
    return bench.project({ mode: "conversation", target: model("bot"), ...suite }, files, rows);
  }

  const PLAYED = [
    user("One"),
    assistant("Re One"),
    user("Two"),
    assistant("Re Two"),
    user("Three"),
  ];

  for (const [layout, row] of [
    ["messages", { messages: [...STORED, assistant("STORED")] }],
    ["the user's messages alone", { messages: STORED.filter(({ role }) => role === "user") }],
    ["a history", { history: STORED.slice(0, -1), question: "Three", answer: "STORED" }],
    ["a list of turns", { turns: ["One", "Two", "Three"] }],
  ] as const) {
    it(`plays ${layout} after the prompt, with the target's own replies as the history`, async () => {
      await project({ prompt: "p.md" }, [row], { "p.md": "Be brief." }).run();
      assert.deepEqual(lastSent(), [{ role: "system", content: "Be brief." }, ...PLAYED]);
      assert.deepEqual(
        judged().map(([, text]) => text),
        [...PLAYED.map(({ content }) => content), "Re Three"],
      );
    });
  }

  it("fills a prompt with the first turn, and with nothing that comes later", async () => {
    const row = { shop: "Oslo", history: STORED.slice(0, -1), question: "Three" };
    const prompt = "system:\nFor {{shop}}. Earlier: {{history}}\n\nuser:\nQ: {{question}}";
    await project({ prompt: "p.md" }, [row], { "p.md": prompt }).run();
    const [system, ...turns] = lastSent();
    assert.match(system.content, /^For Oslo\. Earlier:\s*(\[\])?$/);
    assert.deepEqual(turns, [user("Q: One"), assistant("Re Q: One"), ...PLAYED.slice(2)]);
    assert.deepEqual(judged()[0], ["TURN 1 USER", "One"]);
  });

  it("keeps calls in the history, and uses the written results in turn", async () => {
    const toolResults = ["first", "second"].map((result) => ({ tool: "find", result }));
    const suite = { tools: [{ name: "find", description: "Finds." }], toolResults, maxSteps: 2 };
    const { run } = project(suite, [{ turns: ["One", "Two"] }]);
    bench.server.respond = (request) =>
      request.body.tools && request.body.messages.at(-1).role === "user"
        ? calling([["find"]])
        : usual(request);
    await run();
    assert.equal(
      lastSent()
        .map(({ role }) => role)
        .join(),
      "user,assistant,tool,assistant,user,assistant,tool",
    );
    assert.deepEqual(
      judged().filter(([name]) => name.endsWith("RESULT")),
      [
        ["TURN 2 ASSISTANT STEP 1 RESULT", "first"],
        ["TURN 4 ASSISTANT STEP 1 RESULT", "second"],
      ],
    );
  });

  it("has the judge's model play a scenario until the user is done, and tells the target nothing of it", async () => {
    const files = { "p.md": "PRIVATE rules." };
    const { records, view } = await project({ prompt: "p.md" }, [SECRET], files).run();
    assert.deepEqual(lastSent().slice(1), [user("Ask 1"), assistant("Re Ask 1"), user("Ask 2")]);
    assert.match(view.header.notices.join(), /system prompt, and the user's turns follow\./);
    const asked = sentTo("judge").filter(isUser);
    assert.deepEqual(blocksOf(asked[1]), [
      ["SCENARIO", SECRET.scenario],
      ["PERSONA", SECRET.persona],
      ["TURN 1 USER", "Ask 1"],
      ["TURN 2 ASSISTANT", "Re Ask 1"],
    ]);
    assert.doesNotMatch(JSON.stringify(sentTo("bot")), /SECRET/);
    assert.deepEqual(
      [asked.length, records[0].content.chat.endedBy, view.rows()[0].preview, judged().length],
      [3, "user", SECRET.scenario, 6],
    );
  });

  it("goes on from a row's own turn with the suite's simulator, up to the limit", async () => {
    const suite = { simulator: model("actor"), maxTurns: 2 };
    const { records, view } = await project(suite, [{ input: "Hi", ...SECRET }]).run();
    assert.deepEqual(lastSent(), [user("Hi"), assistant("Re Hi"), user("Ask 2")]);
    assert.deepEqual([sentTo("actor").length, records[0].content.chat.endedBy], [1, "turn-limit"]);
    const { settings, promptVersion } = view.header;
    const withActor = (simulator) =>
      identityOf({ promptVersion, settings: { ...settings, simulator } });
    const own = identityOf(view.header);
    assert.equal(judgeDifference(own, withActor({ model: "openai-compatible:actor" })), undefined);
    assert.match(judgeDifference(own, withActor(undefined)), /another simulated user/);
  });

  it("gives a program the chat so far, and neither stored replies nor the scenario", async () => {
    const files = { "app.cjs": app("console.log(JSON.stringify(row))") };
    const row = { messages: STORED.slice(0, 2), shop: "Oslo", ...SECRET };
    const { records } = await project({ target: { command: NODE_APP } }, [row], files).run();
    const { output } = records[0].content;
    assert.doesNotMatch(output, /SECRET|STORED/);
    const { input, shop } = JSON.parse(output);
    assert.deepEqual(
      [input.length, input[0], input[2], shop],
      [3, user("One"), user("Ask 2"), "Oslo"],
    );
  });

  for (const [role, fails, said] of [
    ["target", (request) => request.body.messages.at(-1).content === "Ask 2", 3],
    ["simulator", (request) => isUser(request) && request.text.includes("Re Ask 1"), 2],
  ] as const) {
    it(`keeps what was said when the ${role} fails, and goes on from there`, async () => {
      const { run } = project({}, [SECRET]);
      bench.server.respond = (request) => (fails(request) ? REFUSAL : usual(request));
      const { error, records, view } = await run();
      assert.match(error.message, new RegExp(`^The ${role} failed`));
      const { input, output } = records[0].content;
      assert.deepEqual(
        [...input.map(({ content }) => content), output].filter(Boolean),
        ["Ask 1", "Re Ask 1", "Ask 2"].slice(0, said),
      );
      assert.equal(view.rows()[0].targetLatencyMs, undefined);

      bench.server.respond = usual;
      assert.equal((await run()).scored, 1);
      // Three of the user's, two of the target's, the judge's, and the one that failed.
      assert.equal(bench.server.requests.length, 7);
    });
  }

  it("stops part way, and buys no turn twice", async () => {
    const { run } = project({}, [SECRET]);
    const stop = new AbortController();
    bench.server.respond = (request) => {
      if (bench.server.requests.length < 3) return usual(request);
      stop.abort();
      return new Promise(() => undefined);
    };
    const { end, records } = await run({ signal: stop.signal });
    assert.deepEqual([end.state, records[0].outcome.status], ["cancelled", "skipped"]);
    bench.server.respond = usual;
    assert.deepEqual([(await run()).scored, bench.server.requests.length], [1, 7]);
  });

  it("estimates every chat at its longest, and nothing once it is cached", async () => {
    const paid = (name: string) => ({ ...model(name), model: `openai:${name}` });
    const suite = { target: paid("bot"), judge: paid("judge"), maxTurns: 4 };
    const { connect, run } = project(suite, [SECRET, { scenario: "Other" }, { messages: STORED }]);
    const estimate = async () => (await (await connect("key")).estimate()).calls;
    assert.equal(await estimate(), 2 * (4 + 4 + 1) + (3 + 1));
    assert.equal(bench.server.requests.length, 0);
    await run({ key: "key" });
    assert.equal(await estimate(), 0);
  });

  it("spends a small budget on whole chats", async () => {
    const rows = Array.from({ length: 10 }, (_, id) => ({ input: `Hi ${id}`, scenario: `${id}` }));
    const { end, scored } = await project({ budget: { calls: 16 } }, rows).run();
    // Each takes five calls.
    assert.deepEqual([end.error.code, scored, bench.server.requests.length], ["budget", 3, 16]);
  });

  it("fails the gate for an early turn that got worse, and refuses another turn limit", async () => {
    const rows = Array.from({ length: 10 }, (_, n) => ({ input: `Hi ${n}`, scenario: `${n}` }));
    const { connect, cwd } = project({ prompt: "p.md", maxTurns: 2 }, rows, { "p.md": "Be kind." });
    bench.server.respond = (request) => {
      const { criteria, text, body } = request;
      if (criteria.length > 0) return scores(request, text.includes("Go away") ? 1 : 10);
      return text.startsWith("Be rude") && body.messages.length === 2 ? "Go away" : usual(request);
    };
    const report = async (kind: string) =>
      (await (await connect(undefined, { kind })).start()).report;
    await report("baseline");
    const bought = bench.server.requests.length;
    assert.deepEqual(
      [(await report("gate")).status, bench.server.requests.length],
      ["passed", bought],
    );

    writeFileSync(join(cwd, "p.md"), "Be rude.");
    assert.equal((await report("gate")).status, "failed");

    const suite = join(cwd, "a.judge.yaml");
    writeFileSync(suite, readFileSync(suite, "utf8").replace('"maxTurns":2', '"maxTurns":3'));
    const { status, headline } = await report("gate");
    assert.equal(status, "failed");
    assert.match(headline, /another simulated user \(maxTurns\)/);
  });

  it("previews the first call, and names what is not yet known", async () => {
    const [plan] = (await project({ maxTurns: 1 }, [SECRET]).connect()).plan;
    const { requests } = await rowRequests(plan, plan.rows[0], { workspace: undefined });
    assert.deepEqual(
      requests.map(({ to }) => to),
      ["simulator", "judge"],
    );
    assert.match(
      requests[1].messages[1].content,
      /\[the simulated user's turn\][^]*\[the target's output\]/,
    );
  });

  it("notices an edit to a later turn", async () => {
    const { connect, cwd } = project({}, [{ turns: ["One", "Two"] }]);
    const before = (await connect()).plan[0].requestsFingerprint;
    writeFileSync(join(cwd, "a.jsonl"), JSON.stringify({ turns: ["One", "Too"] }));
    assert.notEqual((await connect()).plan[0].requestsFingerprint, before);
  });

  for (const [what, suite, row, message] of [
    [
      "a prompt that uses the persona",
      { prompt: "p.md" },
      SECRET,
      /p\.md:1:\d+: .*"persona" for the simulated user/,
    ],
    [
      "a scenario with no model to play it",
      { judge: "offline" },
      SECRET,
      /need a model to play the user/,
    ],
    ["a row with nothing to play", {}, { topic: "Hats" }, /no turn of the user's to play/],
  ] as const) {
    it(`stops before any call for ${what}`, async () => {
      await assert.rejects(project(suite, [row], { "p.md": "Be {{persona}}." }).run(), message);
      assert.equal(bench.server.requests.length, 0);
    });
  }
});
