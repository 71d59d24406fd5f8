import { barePool } from "./race/bare-pool";
import { judgelens } from "./race/judgelens";
import { promptfoo } from "./race/promptfoo";
import { atMost, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

export default () =>
  withServer(200, async (server) => {
    const job = { rows: numberedRows(1000) };
    const [ours, bare] = await race("1,000 rows, 200 ms a call", 3, [
      await judgelens(server, job),
      await barePool(server, job),
      await promptfoo(server, job, 1),
    ]);
    return atMost(1.1, ours.ms / bare.ms, "× the bare pool's time");
  });
