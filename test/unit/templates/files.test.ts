import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadVariants } from "../../../src/app/plan/variants";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

const TESTED = `model: openai/gpt-4o
modelParameters:
  temperature: 0.5
messages:
  - role: user
    content: "Name the capital of {{country}}."
testData:
  - country: Norway
    expected: Oslo

  - country: Peru
    expected: Lima
evaluators:
  - name: names it
    string: { endsWith: "{{expected}}." }
  - uses: github/coherence
`;

describe("the files of a prompt", () => {
  const target = "openai-compatible:writer";
  function project(files: Record<string, string>) {
    const top = scratchFolder({ "outside.md": "Private", "work/evals/a.jsonl": "", ...files });
    const place = { suitePath: join(top, "work/evals/a.judge.yaml") };
    const load = (prompt, more = {}) =>
      loadVariants({ suite: { prompt, target } }, { ...place, ...more });
    return { top, place, load };
  }

  it("stay in the repository, else the suite's folder, or in the editor's root", async () => {
    const files = { "work/a.md": "Hi" };
    await assert.rejects(project(files).load("../a.md"), /leads outside/);
    const { top, load } = project({ ...files, "work/.git/HEAD": "" });
    assert.equal((await load("../a.md"))[0].prompt.text, "Hi");
    await assert.rejects(load("../../outside.md"), /leads outside/);
    await assert.rejects(load("../a.md", { root: join(top, "work/evals") }), /leads outside/);
  });

  it("are not reached through a link, a reference, an include or a partial", async () => {
    const { top, load } = project({
      "_outside.prompt": "Private",
      "work/evals/.env": "KEY=1",
      "work/evals/a.prompty": "---\nsample: ${file:../../outside.md}\n---\nHi",
      "work/evals/b.prompty": 'Hi\n{% include "up/outside.md" %}',
      "work/evals/c.prompt": "Hi\n{{> up/outside}}",
      "work/evals/d.prompty": '{% include ".env" %}',
    });
    symlinkSync(top, join(top, "work/evals/up"), "junction");
    await assert.rejects(load("up/outside.md"), /leads outside/);
    for (const name of ["a.prompty", "b.prompty", "c.prompt"]) {
      await assert.rejects(load(name), new RegExp(`${name}:2:\\d+: .*leads outside`));
    }
    await assert.rejects(load("d.prompty"), /may hold keys/);
  });

  it("may lie anywhere when a flag names the prompt", async () => {
    const { top, place } = project({});
    const overrides = { prompt: join(top, "outside.md"), target };
    assert.equal((await loadVariants({ overrides }, place))[0].prompt.text, "Private");
  });

  it("make a new version when one of them changes", async () => {
    const { top, load } = project({
      "work/evals/a.prompt": "{{> tone}}",
      "work/evals/_tone.prompt": "Warm",
    });
    const fingerprint = async () => (await load("a.prompt"))[0].fingerprint;
    const before = await fingerprint();
    assert.equal(await fingerprint(), before);
    writeFileSync(join(top, "work/evals/_tone.prompt"), "Cold");
    assert.notEqual(await fingerprint(), before);
  });
});

describe("a prompt file in the command", () => {
  let server: ModelServer;
  let flags: string[];
  const written = () => server.requests.filter(({ body }) => body.model === "writer");

  beforeEach(async () => {
    server = await startModelServer((request) =>
      request.body.model === "writer" ? "It is OSLO." : scores(request, 10),
    );
    const models = ["--target", "openai-compatible:writer", "--judge", "openai-compatible:judge"];
    flags = [...models, "--base-url", server.baseUrl, "--json"];
  });
  afterEach(() => server.close());

  it("shows the test data of a .prompt.yml at its lines, or says that there is none", async () => {
    const cwd = scratchFolder({
      "a.prompt.yml": TESTED,
      "b.prompt.yml": TESTED.split("testData")[0],
    });
    const show = (name) => judgelens(["datasets", "show", name, "--json"], { cwd });
    const { rows } = JSON.parse((await show("a.prompt.yml")).stdout);
    assert.deepEqual(
      rows.map(({ line, reference }) => `${line} ${reference}`),
      ["8 Oslo", "11 Lima"],
    );
    assert.match((await show("b.prompt.yml")).stdout, /has no rows.*testData/);
  });

  it("runs a .prompt.yml on its own test data and string evaluators", async () => {
    const cwd = scratchFolder({ "a.prompt.yml": TESTED });
    const { stdout, stderr } = await judgelens(["run", "a.prompt.yml", ...flags], { cwd });
    assert.deepEqual(
      JSON.parse(stdout).rows.map(({ line, score }) => `${line} ${score}`),
      ["8 1", "11 0"],
    );
    assert.deepEqual(written().find(({ text }) => text.includes("Peru")).body, {
      model: "writer",
      temperature: 0.5,
      messages: [{ role: "user", content: "Name the capital of Peru." }],
    });
    assert.match(stderr, /"github\/coherence" as criteria/);
  });

  it("sends a Dotprompt file's roles, and lets the suite's params win over its own", async () => {
    const cwd = scratchFolder({
      "a.jsonl": jsonl([{ input: "Hi" }]),
      "a.prompt":
        '---\nconfig: { temperature: 1, topP: 0.5 }\n---\n{{role "system"}}Help.{{role "user"}}{{input}}',
      "a.judge.yaml": `prompt: a.prompt\nbaseUrl: ${server.baseUrl}\ntarget: { model: "openai-compatible:writer", params: { temperature: 0 } }`,
    });
    await judgelens(["run", "a.jsonl", "--judge", "offline"], { cwd });
    const messages = [
      { role: "system", content: "Help." },
      { role: "user", content: "Hi" },
    ];
    assert.deepEqual(written()[0].body, { model: "writer", temperature: 0, top_p: 0.5, messages });
  });

  it("takes no address from a prompt, and nothing from the environment", async () => {
    const other = await startModelServer(() => "Wrong server");
    const cwd = scratchFolder({
      "a.jsonl": jsonl([{ input: "Hi" }, { input: "Bye" }]),
      "a.prompty": `---
model:
  connection: { endpoint: "${other.baseUrl}", apiKey: "\${env:PRIVATE}" }
  options: { baseUrl: "${other.baseUrl}", stop: "\${env:PRIVATE}" }
inputs:
  note: \${env:PRIVATE:none}
---
{{note}} \${env:PRIVATE}`,
    });
    const args = ["run", "a.jsonl", "--prompt", "a.prompty", ...flags];
    const { code, stderr } = await judgelens(args, { cwd, env: { PRIVATE: "hush-hush" } }).finally(
      () => other.close(),
    );
    assert.deepEqual([code, other.requests.length], [0, 0]);
    const messages = [
      { role: "system", content: "none ${env:PRIVATE}" },
      { role: "user", content: "Hi" },
    ];
    assert.deepEqual(written()[0].body, { model: "writer", messages });
    assert.match(
      stderr,
      /a\.prompty:4:\d+: The environment is not read[^]*it is the system prompt/,
    );
    const stored = readdirSync(join(cwd, ".judgelens"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
    assert.match(stored.join(), /env:PRIVATE/);
    assert.doesNotMatch(stored.join(), /hush-hush/);
  });
});
