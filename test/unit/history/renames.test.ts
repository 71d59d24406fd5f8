import assert from "node:assert/strict";
import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { carryRename, JudgedNames, latestDiagnostics, prepare } from "../../../src/app";
import { SuitePaths } from "../../../src/core/suite/suite-paths";
import { type Project, startProject, WRITER } from "./project";

describe("a rename", () => {
  let project: Project;
  beforeEach(async () => (project = await startProject()));
  afterEach(() => project.server.close());

  function move(from: string, to: string) {
    mkdirSync(dirname(project.path(to)), { recursive: true });
    renameSync(project.path(from), project.path(to));
    return { from: project.path(from), to: project.path(to) };
  }

  async function rename(from: string, to: string) {
    return (await carryRename(project.workspace, [move(from, to)])).bringFiles();
  }

  const exists = (name: string): boolean => existsSync(project.path(name));

  for (const released of [false, true]) {
    for (const [from, to, suite, prompt, files] of [
      ["a.jsonl", "b.jsonl", "b.judge.yaml", "p.md", ["b.labels.jsonl", "b.baseline.json"]],
      ["a.jsonl", "x/a.jsonl", "x/a.judge.yaml", "p.md", ["x/a.labels.jsonl", "x/a.baseline.json"]],
      ["p.md", "x/r.md", "a.judge.yaml", "x/r.md", ["a.labels.jsonl", "a.baseline.json"]],
      [
        "a.judge.yaml",
        "x/s.judge.yaml",
        "x/s.judge.yaml",
        "p.md",
        ["a.labels.jsonl", "x/s.baseline.json"],
      ],
    ] as const) {
      it(`of ${from} to ${to} keeps all that belongs to it${released ? ", from 0.1.0 too" : ""}`, async () => {
        const target = [{ name: "cold", model: WRITER }, "openai-compatible:other"];
        project.suite({ prompt: ["p.md", "q.md"], target });
        project.write("a.labels.jsonl", "");
        project.write("a.baseline.json", "{}");
        const pinned = (await project.judge()).map(({ id }) => id);
        if (released) project.asReleased(...pinned);
        else for (const id of pinned) await project.catalog.pin(id);
        await project.judge();
        await (
          await prepare({ kind: "consistency", sample: 2, ...(await project.request()) })
        ).start();
        const journal = project.read(`.judgelens/runs/${pinned[0]}.jsonl`);

        await rename(from, to);
        assert.deepEqual(files.filter(exists), files);
        project.say("rude", prompt);
        const runs = await project.judge(suite);
        assert.deepEqual(
          runs.map(({ base }) => base),
          pinned,
        );
        assert.equal(runs[0].verdict, "worse");
        assert.ok(latestDiagnostics(project.workspace, runs[0].view.header).consistency);
        assert.deepEqual((await project.catalog.planPrune()).reports, []);
        assert.equal((await project.catalog.prompt(pinned[0])).path, project.path(prompt));
        assert.equal(project.read(`.judgelens/runs/${pinned[0]}.jsonl`), journal);
      });
    }
  }

  it("of a folder is followed from inside and outside, and back again", async () => {
    await rename("p.md", "x/p.md");
    await rename("q.md", "xy/q.md");
    project.suite({ dataset: "../a.jsonl" }, "x/in.judge.yaml");
    project.suite({ dataset: "../a.jsonl", prompt: "q.md" }, "xy/q.judge.yaml");
    const runs = [];
    for (const suite of ["a", "x/in", "xy/q"])
      runs.push(...(await project.judge(`${suite}.judge.yaml`)));
    const prompts = async () => (await project.catalog.list()).map(({ promptPath }) => promptPath);

    await rename("x", "deep/z");
    assert.deepEqual(await prompts(), ["xy/q.md", "deep/z/p.md", "deep/z/p.md"]);
    project.say("rude", "deep/z/p.md");
    assert.equal((await project.judge())[0].base, runs[0].id);
    assert.equal((await project.judge("deep/z/in.judge.yaml"))[0].base, runs[1].id);
    await rename("deep/z", "x");
    assert.deepEqual(new Set(await prompts()), new Set(["x/p.md", "xy/q.md"]));
  });

  it("leaves a later file of the old name to start afresh, with a pin of its own", async () => {
    const names = new JudgedNames(project.workspace);
    const [old] = await project.judge();
    await project.catalog.pin(old.id);
    assert.equal(await names.has("a.jsonl"), true);
    await rename("a.jsonl", "b.jsonl");
    assert.deepEqual([await names.has("a.jsonl"), await names.has("b.jsonl")], [false, true]);

    project.write("a.jsonl", project.read("b.jsonl"));
    project.suite({});
    project.say("rude");
    const [later] = await project.judge();
    await project.catalog.pin(later.id);
    assert.equal(later.base, undefined);
    assert.deepEqual(await project.pinned(), [later.id, old.id]);
    assert.deepEqual(
      [await project.recent(), await project.recent("b.jsonl")],
      [[later.id], [old.id]],
    );
  });

  it("replaces no file, and points a suite that must stay at its dataset", async () => {
    project.write("b.judge.yaml", "dataset: other.jsonl");
    project.write("a.baseline.json", "{}");
    const { blocked, moves } = await rename("a.jsonl", "b.jsonl");
    assert.deepEqual([blocked.length, moves], [1, []]);
    assert.equal(project.read("b.judge.yaml"), "dataset: other.jsonl");
    assert.equal((await project.request()).source.path, project.path("b.jsonl"));
    assert.equal(exists(".judgelens"), false);
  });

  it("leaves a suite in the folder where its command runs", async () => {
    project.suite({ prompt: undefined, target: { command: "node app.js" } });
    await rename("a.jsonl", "x/a.jsonl");
    assert.equal((await project.request()).source.path, project.path("x/a.jsonl"));
  });

  it("changes nothing in a suite but its paths", () => {
    const text = (one: string, other: string): string =>
      `# Ours\r\nprompt:   [${one},  q.md] # two\r\ntask: p.md\r\ntarget:\r\n  - { command: app, files: ${other} }\r\n`;
    const names = { "p.md": "a, b.md", src: "lib" };
    const rewritten = new SuitePaths(text("p.md", "src")).rewritten((path) => names[path] ?? path);
    assert.equal(rewritten, text('"a, b.md"', "lib"));
  });

  it("that was made elsewhere is told to the command, which changes files only if asked", async () => {
    const [{ id }] = await project.judge();
    const tell = (...flags: string[]) =>
      project.command("runs", "rename", "a.jsonl", "b.jsonl", ...flags);
    assert.match((await tell()).stderr, /There is nothing at b\.jsonl/);
    project.write("b.jsonl", "");
    assert.match((await tell()).stderr, /a\.jsonl is still there/);

    move("a.jsonl", "b.jsonl");
    assert.match(
      (await tell()).stdout,
      /has the 1 run of a\.jsonl.*--files.*rename a\.judge\.yaml to b\.judge/s,
    );
    assert.deepEqual([exists("a.judge.yaml"), await project.recent("b.jsonl")], [true, [id]]);
    assert.equal(JSON.parse((await tell("--files", "--json")).stdout).moves.length, 1);
    assert.equal((await project.catalog.resolve(id)).experiment, "b");
    project.say("rude");
    assert.equal((await project.judge("b.jsonl"))[0].base, id);
  });
});
