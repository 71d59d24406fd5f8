import { judgelens } from "./race/judgelens";
import { atMost, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

export default () =>
  withServer(0, async (server) => {
    const rows = numberedRows(100_000, 1024);
    const [small, large] = await race("Rows of 1 KB, no latency", 3, [
      await judgelens(server, { rows: rows.slice(0, 10_000) }, "10,000 rows"),
      { ...(await judgelens(server, { rows }, "100,000 rows")), mostRounds: 1 },
    ]);
    return [
      atMost(11, large.ms / small.ms, "× the time of 10,000 rows"),
      atMost(300, large.megabytes, " MB"),
    ].every(Boolean);
  });
