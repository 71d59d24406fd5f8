import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../../src/app/workspace/workspace";
import { digest } from "../../src/core/hash";
import { journalPath, listRunIds, newRunId } from "../../src/store/journal-paths";
import { CACHE_FOLDERS, KeyedLog } from "../../src/store/keyed-log";
import { jsonl } from "../harness/scratch";
import { folderWith, judgeIn, judgelens } from "./race/judgelens";
import { atMost, race, type Runner } from "./race/race";
import { numberedRows } from "./race/rows";
import { type Server, withServer } from "./race/server";

const REPLIES = 100_000;
const RUNS = 1000;

/** Copies of one real reply, each under a key of its own. */
async function fillCache(store: string): Promise<void> {
  const log = new KeyedLog(store, CACHE_FOLDERS.replies.own);
  const { value: entry } = await log.entries().next();
  for (let n = 0; n < REPLIES; n++) {
    const key = digest(String(n), 32);
    log.put(key, { ...entry, key });
  }
  log.close();
}

/** Copies of one real run, as if of other datasets, so that no search for this one's ends early. */
function fillRuns(store: string): void {
  const [first] = listRunIds(store);
  const journal = readFileSync(journalPath(store, { runId: first }), "latin1");
  for (let n = 0; n < RUNS; n++) {
    const runId = newRunId();
    // The name keeps its length, as a journal holds offsets into itself.
    const dataset = `${String(n).padStart(4, "0")}.jsonl`;
    const copy = journal.replaceAll(first, runId).replaceAll("rows.jsonl", dataset);
    writeFileSync(journalPath(store, { runId }), copy, "latin1");
  }
}

async function withFullStore(server: Server): Promise<Runner> {
  const job = { rows: numberedRows(100) };
  const cwd = folderWith(job);
  await judgeIn(cwd, server, job);
  const { store } = new Workspace(cwd);
  await fillCache(store);
  fillRuns(store);
  let round = 0;
  return {
    name: "full store",
    async run() {
      // A new output each time, so that this run makes its one call too.
      const rows = [{ ...job.rows[0], output: `Answer ${round++}` }];
      writeFileSync(join(cwd, "rows.jsonl"), jsonl(rows));
      const { cost, runId } = await judgeIn(cwd, server, { rows });
      rmSync(journalPath(store, { runId }));
      return cost;
    },
  };
}

export default () =>
  withServer(0, async (server) => {
    const [empty, full] = await race("One row, with 100,000 replies and 1,000 runs stored", 7, [
      await judgelens(server, { rows: numberedRows(1) }, "empty store"),
      await withFullStore(server),
    ]);
    return atMost(2, full.ms / empty.ms, "× the time with an empty store");
  });
