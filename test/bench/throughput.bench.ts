import { barePool } from "./race/bare-pool";
import { judgelens } from "./race/judgelens";
import { promptfoo } from "./race/promptfoo";
import { atMost, beatsPromptfoo, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

export default () =>
  withServer(0, async (server) => {
    const job = { rows: numberedRows(10_000) };
    const [ours, bare, theirs] = await race("10,000 rows, no latency", 5, [
      await judgelens(server, job),
      await barePool(server, job),
      await promptfoo(server, job, 1),
    ]);
    return [
      atMost(3, ours.ms / bare.ms, "× the bare pool's time (the goal is 2)"),
      beatsPromptfoo(20, ours, theirs),
    ].every(Boolean);
  });
