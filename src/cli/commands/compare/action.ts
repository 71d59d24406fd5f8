import { compareRuns, requirePair, workspaceHere } from "../../../app";
import { withReason } from "../../../core/compare/wording";
import { print } from "../../output/terminal";
import { describeComparison } from "./output";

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
  print(
    json
      ? JSON.stringify({ format: JSON_FORMAT, ...withReason(comparison) })
      : await describeComparison(comparison, base, next),
  );
}
