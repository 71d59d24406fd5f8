import { judgelens } from "./race/judgelens";
import { atMost, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

const heapMegabytes = 192;

export default () =>
  withServer(0, async (server) => {
    const rows = numberedRows(100_000, 1024);
    const [small, large] = await race(`Rows of 1 KB, no latency, a ${heapMegabytes} MB heap`, 3, [
      await judgelens(server, { rows: rows.slice(0, 10_000), heapMegabytes }, "10,000 rows"),
      { ...(await judgelens(server, { rows, heapMegabytes }, "100,000 rows")), mostRounds: 1 },
    ]);
    // A run that outgrows its heap has thrown by now.
    console.log(`  100,000 rows within a ${heapMegabytes} MB heap: met`);
    return atMost(11, large.ms / small.ms, "× the time of 10,000 rows");
  });
