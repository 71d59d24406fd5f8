import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

const CITIES = [{ city: "Oslo" }, { city: "Lima" }, { city: "Pune" }];

describe("a prompt and a model as the target", () => {
  let server: ModelServer;
  const asked = (model) => server.requests.filter(({ body }) => body.model === model);

  beforeEach(async () => {
    server = await startModelServer((request) =>
      request.body.model === "writer"
        ? `Visit ${/Oslo|Lima|Pune/.exec(request.text)[0]}.`
        : scores(request, request.text.includes("Visit Lima.") ? 1 : 10),
    );
  });
  afterEach(() => server.close());

  function project(rows: object[], suite = "") {
    const cwd = scratchFolder({
      "a.jsonl": jsonl(rows),
      "tip.md": "Give a secret tip on {{city}}.",
      "a.judge.yaml": `prompt: tip.md\ntarget: openai-compatible:writer\njudge: openai-compatible:judge\nbaseUrl: ${server.baseUrl}\n${suite}`,
    });
    return { cwd, run: (...flags) => judgelens(["run", "a.jsonl", "--json", ...flags], { cwd }) };
  }

  it("judges what the target wrote, and shows the judge the task but not the prompt", async () => {
    const { stdout } = await project(CITIES, "task: Advise a tourist.").run();
    assert.deepEqual(
      JSON.parse(stdout).rows.map(({ score }) => score),
      [1, 0, 1],
    );
    assert.deepEqual(asked("writer")[0].body, {
      model: "writer",
      messages: [{ role: "user", content: "Give a secret tip on Oslo." }],
    });
    for (const { text } of asked("judge")) {
      assert.match(text, /Advise a tourist[^]*city: /);
      assert.doesNotMatch(text, /secret tip/);
    }
  });

  it("shows the prompt to the judge on request", async () => {
    await project(CITIES, "showPrompt: true").run();
    assert.match(asked("judge")[0].text, /secret tip/);
  });

  it("says truly whether the judge sees a row's variables", async () => {
    const summaryOf = async (rows: object[], suite?: string) =>
      (await judgelens(["run", "a.jsonl"], { cwd: project(rows, suite).cwd })).stdout;
    const withInput = [{ input: "Where to?", city: "Oslo" }];
    assert.match(await summaryOf(withInput), /Not shown to the judge: city\./);
    assert.doesNotMatch(asked("judge")[0].text, /city: /);
    assert.match(await summaryOf(CITIES), /Shown to the judge as the input: city\./);
    assert.match(await summaryOf(withInput, "showPrompt: true"), /through the prompt: city\./);
  });

  it("does not judge an unchanged output again, nor generate for an unchanged prompt", async () => {
    const { cwd, run } = project(CITIES);
    await run();
    await run();
    assert.deepEqual([asked("writer").length, asked("judge").length], [3, 3]);
    writeFileSync(join(cwd, "tip.md"), "Be brief about {{city}}.");
    await run();
    assert.deepEqual([asked("writer").length, asked("judge").length], [6, 3]);
  });

  it("judges each row while others are still being written, under one bound", async () => {
    const rows = Array.from({ length: 12 }, (_, n) => ({ city: `Oslo ${n}` }));
    await project(rows).run("--concurrency", "2");
    const models = server.requests.map(({ body }) => body.model);
    assert.ok(models.indexOf("judge") < models.lastIndexOf("writer"));
    assert.ok(server.maxInFlight <= 2);
  });

  it("makes no call when a row lacks a variable", async () => {
    const { code, stderr } = await project([...CITIES, { town: "Bath" }]).run();
    assert.equal(code, 2);
    assert.match(stderr, /tip\.md.*line 4 of a\.jsonl.*"city"/);
    assert.equal(server.requests.length, 0);
  });
});
