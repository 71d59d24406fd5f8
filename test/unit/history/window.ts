// Writes to a store as an editor window does, until its input closes, and prints each run.
import { textSource } from "../../../src/app/datasets/sources";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { jsonl } from "../../harness/scratch";
import { NO_KEYS, numberedRows } from "../support/judging";

const [root, title] = process.argv.slice(2);
const workspace = new Workspace(root);
const catalog = new RunCatalog(workspace);
process.stdin.resume();

for (let round = 0; !process.stdin.readableEnded; round++) {
  // Each run has its own line of history, so that every pin must last.
  const name = `${title}-${round}`;
  const source = textSource(`${name}.jsonl`, jsonl(numberedRows(5)));
  const request = { source, suite: { judge: "offline" }, connection: NO_KEYS, workspace };
  const [{ view }] = await (await prepare({ kind: "evaluate", ...request })).start();
  await catalog.name(view.header.runId, name);
  await catalog.pin(name);
  console.log(JSON.stringify([view.header.runId, name]));
}
