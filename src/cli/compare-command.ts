import { compareRuns } from "../app/compare-runs";
import { requirePair, workspaceHere } from "../app/open-run";
import { describeDoubt } from "../core/compare/wording";
import { describeComparison } from "./compare-summary";
import { print } from "./terminal";

const JSON_FORMAT = 1;

export interface CompareFlags {
  store?: string;
  json?: boolean;
}

export async function compareCommand(
  baseId: string,
  newId: string,
  { store, json }: CompareFlags,
): Promise<void> {
  const [base, next] = await requirePair(workspaceHere(store), baseId, newId);
  const comparison = compareRuns(base, next);
  const reason = describeDoubt(comparison);
  print(
    json
      ? JSON.stringify({ format: JSON_FORMAT, ...comparison, reason })
      : await describeComparison(comparison, base, next),
  );
}
