import { decideGate } from "../../../src/core/gate/decide";
import type { Evidence } from "../../../src/core/gate/evidence";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import { resolveRules } from "../../../src/core/gate/rules";
import { MODES } from "../../../src/core/modes/modes";
import type { RowSummary } from "../../../src/core/runs/view";
import { resolveSettings } from "../../../src/core/suite/resolve";
import type { Suite } from "../../../src/core/suite/schema";

/** A score, or the fields of a row; undefined for a row that is not in the dataset. */
export type Result = number | Partial<RowSummary> | undefined;

export const times = (count: number, result: Result): Result[] => new Array(count).fill(result);

/** Row n has the id `rn`. */
export function evidenceFor(results: Result[], given: Suite = {}): Evidence {
  const suite = { judge: "openai:one", criteria: ["tone"], ...given };
  const { settings } = resolveSettings({ suite }, MODES.pointwise);
  const rows = results.flatMap((result, index) => {
    if (result === undefined) return [];
    const fields = typeof result === "number" ? { score: result } : result;
    const { score = null } = fields;
    return {
      id: `r${index}`,
      hash: "hash",
      line: index + 1,
      status: "scored",
      score,
      pass: score === null ? null : score >= 2 / 3,
      criteria: score === null ? {} : { tone: score },
      judges: score === null ? [] : [settings.judge.model],
      preview: `Question ${index}?`,
      ...fields,
    } as RowSummary;
  });
  const header = { runId: "run", dataset: "rows.jsonl", settings, promptVersion: 1 };
  return {
    rules: resolveRules(suite.gate, settings),
    run: { header, state: "complete", rows },
    datasetRows: rows,
    baseline: undefined,
    baselineFile: "rows.baseline.json",
    judgeNamed: true,
  };
}

export function against(before: Result[], after: Result[], suite?: Suite): Evidence {
  const { baseline, report } = makeBaseline(evidenceFor(before, suite));
  if (!baseline) throw new Error(report.headline);
  return { ...evidenceFor(after, suite), baseline };
}

export function gate(before: Result[], after: Result[], suite?: Suite) {
  return decideGate(against(before, after, suite));
}
