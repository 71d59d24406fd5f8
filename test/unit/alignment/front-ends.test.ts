import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { align } from "../../../src/index";
import { judgelens } from "../../harness/command";
import { type ModelServer, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { judging, labelled, lesson, RULE, type Script, tickets, writing } from "./bench";

describe("teaching from the command and the library", () => {
  let server: ModelServer;
  let scripts: Record<string, Script>;
  before(async () => {
    server = await startModelServer(({ body }) =>
      scripts[body.model!]({
        messages: body.messages,
        schema: body.response_format?.json_schema?.schema,
      } as Parameters<Script>[0]),
    );
  });
  beforeEach(() => (scripts = { judge: judging(), writer: writing }));
  after(() => server.close());
  const [judge, writer] = ["openai-compatible:judge", "openai-compatible:writer"];

  it("takes a label with a note, shows a diff, and writes only when told to", async () => {
    const last = { input: "When?", output: "I guarantee Monday." };
    const cwd = scratchFolder({ "orders.jsonl": jsonl([...labelled(tickets(24)), last]) });
    const run = (...args: string[]) => judgelens(args, { cwd });
    const models = ["orders.jsonl", "--judge", judge, "--base-url", server.baseUrl];
    await run("run", ...models);
    const given = await run("label", "orders.jsonl", "line:25", "FAIL", "--note", "No dates.");
    assert.match(given.stdout, /^Line 25 is labelled fail, in orders.labels.jsonl/);

    const shown = await run("align", ...models, "--writer", writer);
    assert.equal(shown.code, 0);
    assert.match(shown.stdout, /▲ Better\nAgreement went from \d+% to 100% on 25 labels/);
    assert.ok(shown.stdout.includes(`│+  - text: ${RULE}`) && !shown.stdout.includes("taughtOn"));
    assert.ok(server.requests.some(({ text }) => text.includes("The author's note: No dates.")));
    assert.ok(!existsSync(join(cwd, "orders.guidelines.yaml")));

    const accepted = await run("align", ...models, "--writer", writer, "--write", "--json");
    const { written, spending } = JSON.parse(accepted.stdout);
    assert.deepEqual([written, spending.calls], [true, 0]);
    assert.ok(existsSync(join(cwd, "orders.guidelines.yaml")));
  });

  it("does not write a proposal that makes the judge worse", async () => {
    const cwd = scratchFolder({ "orders.jsonl": jsonl(labelled(tickets(24))) });
    const options = { judge, writer, baseUrl: server.baseUrl, write: true };
    scripts.writer = () => lesson("Do the opposite.");
    scripts.judge = (request) => {
      const [system, row] = request.messages.map(({ content }) => content);
      return judging(Number(system.includes("opposite") && !row.includes("guarantee")))(request);
    };
    const { proposal, written } = await align(join(cwd, "orders.jsonl"), options);
    assert.deepEqual([proposal?.change.verdict, written], ["worse", false]);
    assert.ok(!existsSync(join(cwd, "orders.judge.yaml")));
  });
});
