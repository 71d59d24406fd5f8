import type { ComparedRun, Stop } from "./comparison";
import type { Decision } from "./decide";
import { SequentialComparison } from "./sequential";

/** If either run stopped early, what the sequential test makes of their stored rows. */
export function replay(
  base: ComparedRun,
  next: ComparedRun,
): (Decision & { stop: Stop }) | undefined {
  const seed = stoppingSeed(next) ?? stoppingSeed(base);
  if (seed === undefined) return undefined;

  const baseStopped = base.state === "partial";
  const baseRows = base.rows.filter(({ status }) => !baseStopped || status !== "skipped");
  const inBase = new Set(baseRows.map(({ id }) => id));
  const rows = next.rows.filter(({ id }) => next.state === "partial" || inBase.has(id));

  // A journal lacks the rows that its run did not reach. On the same dataset, the base names them.
  const { selection, datasetFingerprint } = next.header;
  const sameRows = !selection && datasetFingerprint === base.header.datasetFingerprint;
  const ids = new Set([...rows, ...(sameRows ? baseRows : [])].map(({ id }) => id));
  const plan = { rows: Array.from(ids, (id) => ({ id })), selection };

  const test = SequentialComparison.forPlan(baseRows, plan, seed);
  for (const row of rows) test.add(row);
  const stop = { sure: test.sure !== undefined, after: test.taken, of: next.header.rows };
  return { ...test.decision(), stop };
}

function stoppingSeed({ state, header }: ComparedRun): number | undefined {
  return state === "partial" ? header.orderSeed : undefined;
}
