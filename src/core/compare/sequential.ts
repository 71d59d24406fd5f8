import { type Matchable, underCurrentIds } from "../datasets/match-rows";
import { seededOrder } from "../datasets/subset";
import type { RowSummary } from "../runs/view";
import { BettingTest } from "../stats/betting";
import {
  decide,
  type Decision,
  differenceOf,
  type Evidence,
  possibleChange,
  type RowScore,
  scorePair,
  WATCHED_ALPHA,
} from "./decide";
import { inFileOrder } from "./match-runs";

/** Watches a run against a base run, and tells when the rest of it need not be judged. */
export class SequentialComparison {
  /** Once set, it stays, and later rows change nothing. */
  sure: "better" | "worse" | undefined;
  /** How many of the planned rows the test has taken. */
  taken = 0;
  /** The ids of those that have a score in both runs. */
  readonly paired = new Set<string>();

  private readonly base: Map<string, RowScore>;
  private readonly waiting = new Map<string, RowScore>();
  private readonly evidence: Evidence = { pairs: [], missing: [] };
  private readonly seen = new BettingTest(WATCHED_ALPHA);
  /** The same test, with each missing row at its worst. */
  private readonly atWorst = new BettingTest(WATCHED_ALPHA);
  private position = 0;

  /** `order` must be random. Its `deleted` ids are the base's alone, and are not waited for. */
  constructor(
    base: readonly RowScore[],
    private readonly order: readonly string[],
    private readonly deleted: ReadonlySet<string> = new Set(),
  ) {
    this.base = new Map(base.map((row) => [row.id, row]));
  }

  /** For a run that takes `rows` in `seededOrder`. A `selection` leaves rows out on purpose. */
  static forPlan(
    base: readonly RowSummary[],
    plan: { rows: readonly Matchable[]; selection: boolean },
    seed: number,
  ): SequentialComparison {
    return this.byIds(underCurrentIds(inFileOrder({ rows: base }), plan.rows), plan, seed);
  }

  /** The same, where the base's rows have their ids in that run already. */
  static byIds(
    base: readonly RowScore[],
    { rows, selection }: { rows: readonly { id: string }[]; selection: boolean },
    seed: number,
  ): SequentialComparison {
    const planned = new Set(rows.map(({ id }) => id));
    const deleted = selection ? [] : base.filter((row) => isDeleted(row, planned));
    const order = seededOrder([...rows, ...deleted], seed).map(({ id }) => id);
    return new SequentialComparison(base, order, new Set(deleted.map(({ id }) => id)));
  }

  /**
   * Takes rows as they finish. Each waits for those planned before it: quick rows differ from
   * slow ones, so the order of arrival is not random.
   */
  add(row: RowScore): void {
    if (this.sure || row.status === "skipped") return;
    this.waiting.set(row.id, row);
    while (this.advance()) this.position++;
  }

  /** The verdict on the rows taken so far, with an interval that allows for stopping here. */
  decision(): Decision {
    return decide(this.evidence, (differences) => {
      const test = new BettingTest(WATCHED_ALPHA);
      for (const difference of differences) test.add(difference);
      return test.interval();
    });
  }

  private advance(): boolean {
    // Deleted rows are taken only on the way to a finished row, so that a replay takes the same.
    const id = this.order[this.position];
    if (this.sure || id === undefined || this.waiting.size === 0) return false;
    if (this.deleted.has(id)) {
      this.weigh(id, undefined);
      return true;
    }
    const row = this.waiting.get(id);
    if (!row) return false;
    this.waiting.delete(id);
    this.taken++;
    this.weigh(id, row);
    return true;
  }

  private weigh(id: string, row: RowScore | undefined): void {
    const base = this.base.get(id);
    if (!base || base.status === "not-applicable") return;
    const before = base.score;
    const after = row?.score ?? null;
    if (!row || before === null || after === null) {
      const range = possibleChange(before, after);
      this.evidence.missing.push(range);
      this.atWorst.add(range[0]);
      return;
    }
    const pair = scorePair(before, after, base, row);
    const difference = differenceOf(pair);
    this.paired.add(id);
    this.evidence.pairs.push(pair);
    this.seen.add(difference);
    this.atWorst.add(pair.range?.[0] ?? difference);
    const { sign } = this.seen;
    if (sign < 0) this.sure = "worse";
    if (sign > 0 && this.atWorst.sign > 0) this.sure = "better";
  }
}

/** A row that never had a score is no loss. */
function isDeleted({ id, status }: RowScore, planned: ReadonlySet<string>): boolean {
  return status === "scored" && !planned.has(id);
}
