import type { ComparedRun } from "../../../src/core/compare/comparison";

/** A score, a status without one, or undefined for a row that the run does not hold. */
export type Result = number | "error" | "skipped" | "not-applicable" | undefined;

export const times = (count: number, result: Result): Result[] => new Array(count).fill(result);

export const SETTINGS = {
  judge: { model: "openai:one" },
  mode: "pointwise",
  scale: { min: 1, max: 10 },
  criteria: [{ name: "tone", weight: 1 }],
  samples: 1,
};

/** Row n has the id `rn`. */
export function runOf(
  results: Result[],
  { state = "complete", ...header }: Record<string, unknown> = {},
) {
  const rows = results.flatMap((result, index) => {
    if (result === undefined) return [];
    const scored = typeof result === "number";
    return {
      id: `r${index}`,
      line: index + 1,
      index,
      status: scored ? "scored" : result,
      score: scored ? result : null,
      pass: scored ? result >= 2 / 3 : null,
      criteria: scored ? { tone: result } : {},
      judges: ["openai:one"],
      preview: `Question ${index}?`,
    };
  });
  const usual = { runId: "run", dataset: "rows.jsonl", fingerprint: "alike", settings: SETTINGS };
  const datasetFingerprint = String(header.rows ?? rows.length);
  return {
    header: { ...usual, rows: rows.length, selection: false, datasetFingerprint, ...header },
    state,
    rows,
  } as unknown as ComparedRun;
}
