// Writes to a store as an editor window does, until its input closes, and prints each run.
import { textSource } from "../../../src/app/datasets/sources";
import { RunCatalog } from "../../../src/app/history/run-catalog";
import { connectRun } from "../../../src/app/models/connect-run";
import { planRun } from "../../../src/app/plan/plan";
import { startRun } from "../../../src/app/run/live-run";
import { Workspace } from "../../../src/app/workspace/workspace";
import { jsonl } from "../../harness/scratch";
import { numberedRows } from "../support/judging";

const [root, title] = process.argv.slice(2);
const workspace = new Workspace(root);
const catalog = new RunCatalog(workspace);
process.stdin.resume();

for (let round = 0; !process.stdin.readableEnded; round++) {
  // Each run has its own line of history, so that every pin must last.
  const name = `${title}-${round}`;
  const source = textSource(`${name}.jsonl`, jsonl(numberedRows(5)));
  const plan = await planRun({ source, suite: { judge: "offline" } });
  const models = await connectRun(plan, { key: async () => undefined });
  const { view, done } = startRun({ plan, ...models, workspace });
  await done;
  await catalog.name(view.header.runId, name);
  await catalog.pin(name);
  console.log(JSON.stringify([view.header.runId, name]));
}
