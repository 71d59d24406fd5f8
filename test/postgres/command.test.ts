import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../harness/command";
import { scores } from "../harness/model-server";
import { newDatabase, PASSWORD, startLink } from "../harness/postgres";
import { jsonl, scratchFolder } from "../harness/scratch";
import { numberedRows, rowNumber, useJudge } from "../unit/support/judging";

describe("the command with a team store", () => {
  const bench = useJudge();

  /** Someone with a checkout of their own. Nothing that they see or store may hold the password. */
  function person(env = {}) {
    const cwd = scratchFolder({ "rows.jsonl": jsonl(numberedRows(6)) });
    async function command(...args: string[]) {
      const result = await judgelens(args, { cwd, env });
      const stored = readdirSync(cwd, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => parentPath + readFileSync(join(parentPath, name), "utf8"));
      assert.ok(![result.stdout, result.stderr, ...stored].join().includes(PASSWORD));
      return result;
    }
    const judge = ["--judge", "openai-compatible:judge", "--base-url", bench.server.baseUrl];
    return {
      command,
      run: (...args: string[]) => command("run", "rows.jsonl", "--json", ...judge, ...args),
      json: async (...args: string[]) => JSON.parse((await command(...args, "--json")).stdout),
    };
  }

  it("finishes a run that the database drops out of or never joins, and pushes it later", async () => {
    const { pooledUrl } = await newDatabase();
    const link = await startLink(pooledUrl);
    const ana = person({ JUDGELENS_STORE: link.url });
    bench.server.respond = (request) => {
      if (rowNumber(request) === 0) link.cut();
      return scores(request, 8);
    };
    const dropped = await ana.run("--concurrency", "1");
    const absent = await ana.run();
    for (const { code, stdout, stderr } of [dropped, absent]) {
      assert.deepEqual([code, JSON.parse(stdout).summary.scored], [0, 6]);
      assert.match(stderr, /is not available[^]*judgelens runs push/);
    }
    const early = await ana.command("runs", "push");
    assert.equal(early.code, 2);
    assert.match(early.stderr, /^.* is not available .* push again when it is back\.\n$/);

    link.mend();
    const pushed = { format: 1, runs: 2, replies: 6, embeddings: 0 };
    assert.deepEqual(await ana.json("runs", "push"), pushed);
    assert.deepEqual(await ana.json("runs", "push"), { ...pushed, runs: 0, replies: 0 });

    const ben = person({
      JUDGELENS_STORE: pooledUrl.replace(`:${PASSWORD}`, ""),
      PGPASSWORD: PASSWORD,
    });
    assert.equal((await ben.run()).stderr, "");
    assert.equal(bench.server.requests.length, 6);
    assert.equal((await ben.json("compare", JSON.parse(dropped.stdout).runId, "latest")).paired, 6);
  });

  it("pushes what was made before the team had a database, but not what the team deleted", async () => {
    const store = ["--store", (await newDatabase()).url];
    const [ana, ben] = [person(), person()];
    const { runId } = JSON.parse((await ana.run()).stdout);
    await ana.command("runs", "pin", runId);
    const both = await Promise.all([0, 1].map(() => ana.json("runs", "push", ...store)));
    assert.equal(both[0].replies + both[1].replies, 6);

    const { run } = await ben.json("runs", "delete", "pinned", "--force", ...store);
    assert.deepEqual([run.runId, run.scored, run.state], [runId, 6, "complete"]);
    assert.equal((await ana.json("runs", "push", ...store)).runs, 0);
    assert.deepEqual((await ana.json("runs", ...store)).runs, []);
  });

  it("refuses a newer schema or a wrong address before any call", async () => {
    const database = await newDatabase();
    const { url } = database;
    await database.query("CREATE SCHEMA judgelens");
    await database.query("CREATE TABLE judgelens.migrations AS SELECT 999 AS version");
    const cases: [string, RegExp][] = [
      [`--store=${url}`, /newer JudgeLens/],
      [`--store=${url}_none`, /Create the database/],
      [`--store=${url.replace(PASSWORD, `1/${PASSWORD}`)}`, /Percent-encode/],
      [`--stor=${url}`, /unknown option/],
    ];
    for (const [flag, message] of cases) {
      const { code, stderr } = await person().run(flag);
      assert.equal(code, 2);
      assert.match(stderr, message);
    }
    assert.equal(bench.server.requests.length, 0);
  });
});
