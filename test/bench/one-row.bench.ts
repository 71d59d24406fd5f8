import { judgelens } from "./race/judgelens";
import { promptfoo } from "./race/promptfoo";
import { beatsPromptfoo, race } from "./race/race";
import { numberedRows } from "./race/rows";
import { withServer } from "./race/server";

export default () =>
  withServer(0, async (server) => {
    const job = { rows: numberedRows(1) };
    const [ours, theirs] = await race("One row", 7, [
      await judgelens(server, job),
      await promptfoo(server, job, 3),
    ]);
    return beatsPromptfoo(10, ours, theirs);
  });
