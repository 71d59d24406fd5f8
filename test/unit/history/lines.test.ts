import assert from "node:assert/strict";
import { judgeChange, latestDiagnostics, prepare, requirePair } from "../../../src/app";
import { compare } from "../../../src/core/compare/compare";
import { scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";
import { rowNumber } from "../support/judging";
import { type Project, respond, ROWS, startProject, WRITER } from "./project";

const COLD = { name: "cold", model: WRITER };
const HOT = { name: "hot", model: WRITER, params: { temperature: 1 } };

describe("a line of history", () => {
  let project: Project;
  beforeEach(async () => (project = await startProject()));
  afterEach(() => project.server.close());

  for (const released of [false, true]) {
    async function pin(...runs: { id: string }[]): Promise<void> {
      if (released) return project.asReleased(...runs.map(({ id }) => id));
      for (const { id } of runs) await project.catalog.pin(id);
    }

    describe(released ? "that 0.1.0 began" : "that is new", () => {
      for (const [what, keys] of Object.entries({
        "a second prompt": { prompt: ["q.md", "p.md"] },
        "a second model": { target: ["openai-compatible:other", WRITER] },
        "a named twin": { target: [HOT, WRITER] },
        "a twin that differs only in its name": { target: [COLD, WRITER] },
        "a name and a twin": { target: [HOT, COLD] },
        "a name, other parameters and a second model": { target: ["openai-compatible:other", HOT] },
      })) {
        it(`keeps its runs and its pin when the suite gains ${what}`, async () => {
          const [first] = await project.judge();
          await pin(first);
          project.suite(keys);
          project.say("rude");
          const [added, old] = await project.save();
          assert.deepEqual([old.verdict, old.base, added.base], ["worse", first.id, undefined]);

          await project.catalog.pin(added.id);
          assert.deepEqual(await project.pinned(), [added.id, first.id]);
          const line = await project.catalog.list({ line: old.view.header });
          assert.deepEqual(
            line.map(({ runId }) => runId),
            [old.id, first.id],
          );
        });
      }

      it("keeps named targets apart as prompts come and go", async () => {
        project.suite({ prompt: ["p.md", "q.md"], target: [COLD, HOT] });
        const [cold, hot] = await project.judge();
        await pin(cold, hot);
        project.suite({ target: [HOT, { ...COLD, params: { temperature: 0 } }] });
        project.say("rude");
        assert.deepEqual(
          (await project.judge()).map(({ base }) => base),
          [hot.id, cold.id],
        );
      });

      it("has one pin", async () => {
        await pin(...(await project.judge()));
        project.suite({ target: COLD });
        const [second] = await project.judge();
        await project.catalog.pin(second.id);
        assert.deepEqual(await project.pinned(), [second.id]);
        await project.catalog.unpin("pinned");
        assert.deepEqual(await project.pinned(), []);
      });

      it("is not shared by two prompts on one dataset", async () => {
        project.suite({ dataset: "a.jsonl", prompt: "q.md" }, "q.judge.yaml");
        const [ofQ] = await project.judge("q.judge.yaml");
        await pin(ofQ);
        const [first] = await project.judge();
        assert.equal(first.base, undefined);
        await project.catalog.unpin(ofQ.id);
        project.say("nice");
        const [second] = await project.judge();
        assert.equal(second.base, first.id);

        assert.deepEqual(await project.recent(), [second.id, ofQ.id]);
        const { runs } = await project.catalog.planPrune({ keep: 1 });
        assert.deepEqual(
          runs.map(({ runId }) => runId),
          [first.id],
        );
        const [, latest] = await requirePair(project.workspace, ofQ.id, "latest");
        assert.equal(latest.header.runId, ofQ.id);
      });
    });
  }

  it("is not shared by two suites of one prompt", async () => {
    project.suite({ dataset: "a.jsonl", criteria: ["correctness"] }, "strict.judge.yaml");
    const [strict] = await project.judge("strict.judge.yaml");
    project.say("rude");
    const [usual] = await project.judge();
    assert.equal(usual.base, undefined);
    for (const { id } of [strict, usual]) await project.catalog.pin(id);
    assert.deepEqual(await project.pinned(), [usual.id, strict.id]);
    const [pinned] = await requirePair(project.workspace, "pinned", strict.id);
    assert.equal(pinned.header.runId, strict.id);
  });

  it("goes on when a prompt names another model for itself", async () => {
    project.suite({ prompt: "p.prompt", target: undefined });
    const write = (model: string): void =>
      project.write("p.prompt", `---\nmodel: openai-compatible:${model}\n---\nBe kind. {{input}}`);
    write("writer");
    const [first] = await project.judge();
    write("other");
    assert.equal((await project.judge())[0].base, first.id);
  });

  it("gives its last whole run, however many runs have come since", async () => {
    const [whole] = await project.judge();
    for (let n = 0; n < 22; n++) await project.judge(undefined, { subset: { limit: 1 } });
    const recent = await project.recent();
    assert.deepEqual([recent.length, recent.at(-1)], [21, whole.id]);
  });

  it("has its own reports on the judge, and its own earlier judge", async () => {
    project.suite({ dataset: "a.jsonl", prompt: "q.md" }, "q.judge.yaml");
    for (const [file, sample] of [
      ["a.judge.yaml", 2],
      ["q.judge.yaml", 3],
    ] as const) {
      await (
        await prepare({ kind: "consistency", sample, ...(await project.request(file)) })
      ).start();
    }
    const [first] = await project.judge();
    const [ofQ] = await project.judge("q.judge.yaml");
    project.suite({ prompt: ["p.md", "q.md"], judge: "offline" });
    const [ofP, added] = await project.judge();
    const tried = [ofP, ofQ, added].map(
      ({ view }) => latestDiagnostics(project.workspace, view.header).consistency?.report.planned,
    );
    assert.deepEqual(tried, [2, 3, undefined]);
    assert.equal((await judgeChange(project.workspace, ofP.view)).first.runId, first.id);
  });

  it("has its judge tested on its own outputs, whichever variants have joined the suite", async () => {
    const [{ view }] = await project.judge();
    const audit = async () =>
      prepare({ kind: "audit", line: view.header, ...(await project.request()) });
    project.suite({ prompt: ["q.md", "p.md"] });
    assert.equal((await audit()).plan.run.subject.variant, "p.md");
    project.suite({ prompt: "q.md" });
    await assert.rejects(audit(), /no longer has this run's prompt or target/);
  });

  describe("after an outage", () => {
    function failOn(pattern: RegExp): void {
      project.server.respond = (request) =>
        pattern.test(request.text) ? { status: 400, body: "No." } : respond(request);
    }

    for (const [what, pattern] of [
      ["every call", /./],
      ["a third of the rows", /Question [0-3]\?/],
    ] as const) {
      it(`does not take a run for its base in which ${what} failed`, async () => {
        const [good] = await project.judge();
        failOn(pattern);
        project.say("nice");
        const [failed] = await project.save();
        await assert.rejects(project.catalog.pin(failed.id), /too many to compare against/);
        assert.deepEqual(await project.recent(), [failed.id, good.id]);
        assert.deepEqual((await project.catalog.planPrune({ keep: 1 })).runs, []);

        project.server.respond = respond;
        project.say("rude");
        const [harmful] = await project.save();
        assert.deepEqual(
          [failed.state, harmful.verdict, harmful.base],
          ["complete", "worse", good.id],
        );
      });
    }

    for (const [pattern, errors] of [
      [/./, ROWS],
      [/Question 3\?/, 1],
    ] as const) {
      it(`retries ${errors} of its rows when a version is saved again, and none on an undo`, async () => {
        await project.judge();
        failOn(pattern);
        project.say("nice");
        await project.save();
        project.server.respond = respond;
        const saves = [];
        for (const word of ["kind", "nice", "nice", "nice", "kind", "nice"]) {
          project.say(word);
          saves.push(...(await project.save()));
        }
        assert.deepEqual(
          saves.map(({ calls }) => calls),
          [0, 0, 2 * errors, 0, 0, 0],
        );
        assert.deepEqual(
          saves.map((save) => save.errors),
          [0, errors, 0, 0, 0, 0],
        );
      });
    }
  });

  it("has one delta for a save that stopped early", async () => {
    const rows = Array.from({ length: 80 }, (_, n) => ({ input: `Question ${n}?`, tags: ["all"] }));
    project.write("a.jsonl", jsonl(rows));
    project.suite({ criteria: ["correctness"], concurrency: 8 });
    project.server.respond = (request) =>
      request.body.model === "judge" && request.text.includes("rude")
        ? scores(request, 1 + (rowNumber(request) % 5))
        : respond(request);
    const [base] = await project.judge();
    project.say("rude");
    const [{ view, state }] = await project.save();
    // A row that was under way at the stop, and that did not fall.
    const late = base.view.rows().find(({ id }) => view.row(id)?.status !== "scored");
    const { delta, stop, paired, criteria, tags } = compare(
      { header: base.view.header, state: "complete", rows: base.view.rows() },
      {
        header: view.header,
        state,
        rows: [...view.rows().filter(({ id }) => id !== late.id), late],
      },
    );
    assert.ok(stop.sure && paired > stop.after);
    assert.deepEqual(
      [criteria.correctness.delta, tags[0].delta].map((one) => one.toFixed(9)),
      [delta.toFixed(9), delta.toFixed(9)],
    );
  });

  it("leaves out a save that a later one superseded, and keeps what it paid for", async () => {
    const [first] = await project.judge();
    const stop = new AbortController();
    project.server.respond = (request) => {
      if (project.server.requests.length === 9) stop.abort();
      return respond(request);
    };
    project.say("nice");
    const [superseded] = await project.save(undefined, stop.signal);
    const listed = async () => (await project.catalog.list()).map(({ runId }) => runId);
    assert.deepEqual(await listed(), [superseded.id, first.id]);

    const [last] = await project.save();
    assert.deepEqual(await listed(), [last.id, first.id]);
    assert.ok(last.calls <= 2 * ROWS - 7);
    assert.equal((await project.catalog.resolve(superseded.id)).state, "cancelled");
    const { runs } = await project.catalog.planPrune();
    assert.deepEqual(
      runs.map(({ runId }) => runId),
      [superseded.id],
    );
  });
});
