import assert from "node:assert/strict";
import { newDatabase, PASSWORD, startLink } from "../harness/postgres";
import { scratchFolder } from "../harness/scratch";
import { judgeAll, library, registerJudge, rowsOf } from "../unit/library/built";

describe("the library on a team store", function () {
  this.timeout(60_000);
  const home = process.cwd();
  const rows = rowsOf(5, "A good answer.");
  const judge = "custom:team";

  /** The local copy of a team store is kept in the current folder. */
  const moveToAnotherMachine = () => process.chdir(scratchFolder());
  beforeEach(moveToAnotherMachine);
  afterEach(() => process.chdir(home));

  it("shares replies and runs", async () => {
    const { url, pooledUrl } = await newDatabase();
    const seen = registerJudge("team");
    const { run: first } = await judgeAll(rows, { judge, store: url });
    moveToAnotherMachine();
    const { run: second } = await judgeAll(rows, { judge, store: pooledUrl });
    assert.deepEqual([seen.calls, second.summary.cachedCalls], [5, 5]);
    assert.equal((await library.compare(first.runId, second, { store: pooledUrl })).paired, 5);
  });

  it("rejects a wrong password before any call, and does not repeat it", async () => {
    const store = (await newDatabase()).url.replace(PASSWORD, `${PASSWORD}x`);
    const seen = registerJudge("team");
    const refused = ({ message }: Error) =>
      message.includes("password authentication failed") && !message.includes(PASSWORD);
    await assert.rejects(judgeAll(rows, { judge, store }), refused);
    await assert.rejects(library.compare("pinned", "latest", { store }), refused);
    assert.equal(seen.calls, 0);
  });

  it("goes on without a database that is down, and says so", async () => {
    const { url: store, cut } = await startLink((await newDatabase()).url);
    registerJudge("team");
    cut();
    const { run } = await judgeAll(rows, { judge, store });
    assert.equal(run.summary.scored, 5);
    assert.match(run.notices.join(), /not available.*runs push/);
    await assert.rejects(library.compare("pinned", run, { store }), /team store is not available/);
  });
});
