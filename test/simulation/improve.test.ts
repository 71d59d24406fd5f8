import assert from "node:assert/strict";
import { type Setting, tally } from "../unit/improve/trials";

describe("improving a prompt, over seeded runs", function () {
  this.timeout(1_800_000);

  function measures(title: string, runs: number, setting: Setting, least = 0, most = 1) {
    it(title, async () => {
      const { better, winners, meanCalls } = await tally(runs, setting);
      const calls = Math.round(meanCalls);
      console.log(`${title}: of ${runs}, ${winners} winners, ${better} better; ${calls} calls`);
      assert.ok(better >= least * runs && better <= most * runs);
    });
  }
  const idle = { writer: "idle", noise: 0.3 } as const;
  const useful = { writer: "useful", noise: 0.1 } as const;

  measures("nothing helps, 30 rows", 200, { ...idle, rows: 30 }, 0, 0.05);
  measures("two rules help, 100 rows", 40, { ...useful, rows: 100 }, 0.8);
  measures("nothing helps, 150 calls", 100, { ...idle, rows: 100, calls: 150 }, 0, 0.05);
  measures("two rules help, 30 rows", 40, { ...useful, rows: 30 }, 0.1);
  measures("nothing helps, a judge", 100, { ...idle, rows: 60, judged: true }, 0, 0.05);
  measures("nothing helps, 4 rows an input", 100, { ...idle, rows: 30, copies: 4 }, 0, 0.05);
});
