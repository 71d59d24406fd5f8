import { sum } from "../stats/describe";
import { dropPValue, holm } from "../stats/drop-test";
import { rounded } from "./evidence";
import { GATE_ALPHA, LEAD_SHARE, type MeasureRule } from "./rules";

export interface Move {
  id: string;
  difference: number;
}

export type PlannedTest = Pick<MeasureRule, "leads" | "ofScore">;

interface Test extends PlannedTest {
  differences: number[];
  /** Worked out when first asked for, as most gates have no drop to test. */
  pValue?: number;
}

export interface TestResult {
  /** One-sided, as if it were the gate's only test. */
  own: number;
  /** After Holm's correction. */
  adjusted: number;
  /** What `own` must reach if no other test finds anything. */
  alpha: number;
  /** Whether it is the test of the leading measure, or moves in step with it. */
  leads: boolean;
  /** How many tests the gate has. */
  of: number;
}

const UNMOVED: TestResult = { own: 1, adjusted: 1, alpha: GATE_ALPHA, leads: false, of: 1 };

/**
 * The tests of one gate, which share the chance of a false alarm. The leading measure gets most of
 * it: the others largely repeat it, and equal shares would leave a small set no test that can fail.
 */
export class TestFamily {
  /** By the pattern of the moves: measures that move in step are one test, and count once. */
  private readonly tests = new Map<string, Test>();

  /** Tests of later stages, which count as if they had found nothing. */
  pending: PlannedTest[] = [];

  /** Gives a way to read the result, once the stage has added all its tests. */
  add(moves: Move[], { leads, ofScore }: PlannedTest): () => TestResult {
    const moved = moves.filter(({ difference }) => difference !== 0);
    if (moved.length === 0) return () => UNMOVED;
    const largest = moved.reduce((most, { difference }) => Math.max(most, Math.abs(difference)), 0);
    const key = moved.map(({ id, difference }) => `${id} ${rounded(difference / largest)}`).join();
    const test = this.tests.get(key) ?? {
      ofScore,
      differences: moved.map(({ difference }) => difference),
    };
    if (leads) test.leads = true;
    this.tests.set(key, test);
    return () => this.resultOf(test);
  }

  private resultOf(test: Test): TestResult {
    const later = this.pending.map((planned): Test => ({ ...planned, differences: [] }));
    const all = [...this.tests.values(), ...later];
    const pValues = all.map((one) => (one.pValue ??= dropPValue(one.differences)));
    const shares = sharesOf(all);
    const place = all.indexOf(test);
    return {
      own: pValues[place] ?? 1,
      adjusted: holm(pValues, shares)[place] ?? 1,
      alpha: GATE_ALPHA * (shares[place] ?? 1),
      leads: test.leads === true,
      of: all.length,
    };
  }
}

/** They add up to 1. The pass rate and the criteria together get as much as one other measure. */
function sharesOf(tests: PlannedTest[]): number[] {
  const others = tests.filter(({ leads }) => !leads);
  if (others.length === 0) return tests.map(() => 1);
  const parts = others.filter(({ ofScore }) => ofScore).length;
  const weightOf = ({ ofScore }: PlannedTest): number => (ofScore ? 1 / parts : 1);
  const left = others.length === tests.length ? 1 : 1 - LEAD_SHARE;
  const unit = left / sum(others.map(weightOf));
  return tests.map((test) => (test.leads ? LEAD_SHARE : unit * weightOf(test)));
}
