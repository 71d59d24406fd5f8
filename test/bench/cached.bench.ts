import { judgelens } from "./race/judgelens";
import { promptfoo } from "./race/promptfoo";
import { beatsPromptfoo, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

export default () =>
  withServer(0, async (server) => {
    const job = { rows: numberedRows(1000), cached: true };
    const [ours, theirs] = await race("1,000 rows, all cached", 7, [
      await judgelens(server, job),
      await promptfoo(server, job, 1),
    ]);
    return beatsPromptfoo(25, ours, theirs);
  });
