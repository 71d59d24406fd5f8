// Seeded runs of the whole task. Each also checks the budget, and what the writer was shown.
import assert from "node:assert/strict";
import { answering, fixing, grading, idling, questions, seenByWriter, Shop } from "./shop";

export interface Setting {
  rows: number;
  writer: "idle" | "useful";
  /** The share of the target's answers that chance turns round. A judge errs a third as often. */
  noise: number;
  judged?: boolean;
  /** How many rows have each input. */
  copies?: number;
  calls?: number;
}

export interface Tally {
  better: number;
  /** Runs in which an edit beat the original on the validation rows. */
  winners: number;
  meanCalls: number;
}

export async function tally(runs: number, setting: Setting): Promise<Tally> {
  const { noise, judged, copies = 1, calls } = setting;
  const total = { better: 0, winners: 0, meanCalls: 0 };
  for (let seed = 0; seed < runs; seed++) {
    // Where no edit helps, there are no gaps either, so every failure is noise.
    const topics = setting.writer === "idle" ? ["delivery"] : undefined;
    const rows = questions(setting.rows, seed, topics).flatMap((row) =>
      Array.from({ length: copies }, (_, copy) => ({ ...row, id: `${String(row.id)}.${copy}` })),
    );
    const shop = new Shop(rows, judged ? {} : { judge: "none", checks: [{ contains: "Right" }] });
    shop.cache = "off";
    shop.target = answering(noise);
    shop.judge = grading(noise / 3);
    shop.writer = setting.writer === "idle" ? idling : fixing;
    const report = await shop.improve(calls ? { budget: { calls } } : {}, { seed });

    assert.deepEqual([report.state, report.shortfall], ["complete", null]);
    assert.equal(report.calls, shop.calls);
    assert.ok(shop.calls <= (calls ?? report.budget.calls), `${shop.calls} calls`);
    assert.equal(report.proof?.missing ?? 0, 0);
    assert.deepEqual(seenByWriter(shop, rows, report.rows.test), []);
    total.better += Number(report.verdict === "better");
    total.winners += Number(report.winner !== null);
    total.meanCalls += shop.calls / runs;
  }
  return total;
}
