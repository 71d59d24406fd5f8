import type { Spending } from "../spending/amounts";
import { amountOf } from "../stats/amount";
import { intervalOfMoments, type Moments } from "../stats/interval";
import type { RunFigures } from "./history";
import type { JudgedRow, RunEnd, RunHeader } from "./run";
import { addSpending, NO_SPENDING } from "./spending";
import { byTargetFigure, TARGET_FIGURES } from "./target-figures";
import type { Mean, RowSummary } from "./view";

const WARNING = "warning/";

/** Running sums of a run, which further rows can be added to. It holds no text of the user's. */
export interface Tally {
  /** By a row's status, `score`, `pass`, `latency`, a target's figure, `criterion/POSITION` or `warning/CODE`. */
  measures: Map<string, Moments>;
  spending: Spending;
  end?: Pick<RunEnd, "state" | "durationMs">;
}

export function emptyTally(): Tally {
  return { measures: new Map(), spending: NO_SPENDING };
}

export function tallyVerdict(tally: Tally, row: RowSummary, { settings }: RunHeader): void {
  observe(tally, row.status, 1);
  if (row.score === null) return;
  observe(tally, "score", row.score);
  observe(tally, "pass", Number(row.pass));
  for (const name of TARGET_FIGURES) if (row[name] !== undefined) observe(tally, name, row[name]);
  for (const code of row.warnings) observe(tally, WARNING + code, 1);
  settings.criteria.forEach(({ name }, position) => {
    const score = Object.hasOwn(row.criteria, name) ? row.criteria[name] : undefined;
    if (score !== undefined) observe(tally, `criterion/${position}`, score);
  });
}

export function tallyCalls(tally: Tally, row: JudgedRow): void {
  tally.spending = addSpending(tally.spending, row);
  for (const { cached, attempts, durationMs } of row.exchanges.flatMap(({ answers }) => answers)) {
    const last = attempts.at(-1);
    // Runs of 0.1.0 have only the duration.
    const isTimed = last?.latencyMs !== undefined || durationMs > 0;
    if (!cached && isTimed && last && last.problem === undefined)
      observe(tally, "latency", durationMs);
  }
}

/** Re-judges replace verdicts, which sums cannot take back. */
export function retally(tally: Tally, rows: RowSummary[], header: RunHeader): void {
  tally.measures = new Map([...tally.measures].filter(([key]) => key === "latency"));
  for (const row of rows) tallyVerdict(tally, row, header);
}

export function figuresOf({ measures, spending, end }: Tally, header: RunHeader): RunFigures {
  const count = (key: string): number => measures.get(key)?.count ?? 0;
  const mean = (key: string): Mean | undefined => meanOf(measures.get(key));
  const [scored, errors, notApplicable] = [
    count("scored"),
    count("error"),
    count("not-applicable"),
  ];
  const rows = Math.max(header.rows, scored + errors + notApplicable + count("skipped"));
  const criteria = header.settings.criteria.flatMap(({ name }, position) => {
    const found = mean(`criterion/${position}`);
    return found ? [[name, found] as const] : [];
  });
  const warnings = [...measures.keys()].filter((key) => key.startsWith(WARNING)).sort();
  return {
    rows,
    scored,
    errors,
    notApplicable,
    skipped: rows - scored - errors - notApplicable,
    score: mean("score")?.score ?? null,
    interval: mean("score")?.interval ?? null,
    passRate: mean("pass")?.score ?? null,
    passInterval: mean("pass")?.interval ?? null,
    criteria: Object.fromEntries(criteria),
    warnings: Object.fromEntries(warnings.map((key) => [key.slice(WARNING.length), count(key)])),
    ...spending,
    ...byTargetFigure((name) => amountOf(measures.get(name))),
    durationMs: end?.durationMs ?? null,
    latencyMs: mean("latency")?.score ?? null,
  };
}

function observe({ measures }: Tally, key: string, value: number): void {
  const { count = 0, sum = 0, squares = 0 } = measures.get(key) ?? {};
  measures.set(key, { count: count + 1, sum: sum + value, squares: squares + value ** 2 });
}

function meanOf(moments: Moments | undefined): Mean | undefined {
  if (!moments) return undefined;
  const { count, sum } = moments;
  return { score: sum / count, interval: intervalOfMoments(moments), rows: count };
}
