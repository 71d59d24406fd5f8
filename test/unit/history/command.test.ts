import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { restorePrompt } from "../../../src/app/history/restore-prompt";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { Workspace } from "../../../src/app/workspace/workspace";
import { judgelens } from "../../harness/command";
import { scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

const [OLD, NEW] = ["Give a tip on {{city}}.\n", "Be rude about {{city}}.\n"];
const COMMIT = "0123456789".repeat(4);

describe("judgelens runs", () => {
  const cwd = scratchFolder({
    ".git/HEAD": `${COMMIT}\n`,
    "a.jsonl": jsonl([{ city: "Oslo" }, { city: "Lima" }]),
    "tip.md": OLD,
  });
  const prompt = join(cwd, "tip.md");
  const workspace = new Workspace(cwd);
  const json = async (...args) =>
    JSON.parse((await judgelens([...args, "--json"], { cwd })).stdout);
  let first, second;

  before(async () => {
    const server = await startModelServer((request) =>
      request.body.model === "writer"
        ? request.text
        : scores(request, request.text.includes("Be rude") ? 1 : 10),
    );
    const models = `target: openai-compatible:writer\njudge: openai-compatible:judge\nbaseUrl: ${server.baseUrl}`;
    writeFileSync(join(cwd, "tips.judge.yaml"), `dataset: a.jsonl\nprompt: tip.md\n${models}`);
    try {
      first = (await json("run", "tips.judge.yaml")).runId;
      writeFileSync(prompt, NEW);
      second = (await json("run", "tips.judge.yaml", "--experiment", "rude")).runId;
    } finally {
      await server.close();
    }
    await new RunCatalog(workspace).pin(first);
  });

  it("lists runs, newest first, and shows what reproduces one", async () => {
    const [{ stdout }, { header }] = await Promise.all([
      judgelens(["runs"], { cwd }),
      json("runs", "show", "pinned"),
    ]);
    assert.match(stdout, new RegExp(`${second} +rude +1\\.0 .*\n${first} +tips +10\\.0 .*pinned`));
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    const node = process.versions.node;
    assert.deepEqual(header.provenance, { judgelens: version, node, commit: COMMIT });
    assert.equal(header.subject.prompt.text, OLD);
  });

  it("lends its references to compare and export", async () => {
    const [compared, exported] = await Promise.all([
      json("compare", "pinned", "latest"),
      json("runs", "export", "pinned", "out.json"),
    ]);
    assert.equal(compared.delta, -1);
    assert.equal(JSON.parse(readFileSync(exported.path, "utf8")).runId, first);
  });

  it("deletes nothing unless told to, nor a pinned run unless forced", async () => {
    const [pruned, refused] = await Promise.all([
      json("runs", "prune", "--keep", "0"),
      judgelens(["runs", "delete", first], { cwd }),
    ]);
    assert.deepEqual([pruned.deleted, pruned.runs, refused.code], [false, [second], 2]);
    assert.equal((await new RunCatalog(workspace).list()).length, 2);
  });

  it("restores a prompt, but not over text that would be lost", async () => {
    assert.equal((await json("runs", "restore", "pinned")).changed, true);
    assert.equal(readFileSync(prompt, "utf8"), OLD);
    writeFileSync(prompt, "A draft.");
    await assert.rejects(restorePrompt(workspace, second), /would be lost/);
    assert.equal(readFileSync(prompt, "utf8"), "A draft.");
    await restorePrompt(workspace, second, { force: true });
    assert.equal(readFileSync(prompt, "utf8"), NEW);
  });

  it("asks where to restore a prompt that lay outside the folder", async () => {
    const journal = join(workspace.store, "runs", `${second}.jsonl`);
    writeFileSync(journal, readFileSync(journal, "utf8").replace('"tip.md"', '"../t.m"'));
    await assert.rejects(restorePrompt(workspace, second, { force: true }), /--out/);
  });
});
