import * as z from "zod";
import { messageOf, UserError } from "../errors";
import { metricSchema } from "../metrics/metric-schema";
import { MODE_NAMES } from "../modes/modes";

// `NAME.baseline.json`. It holds no row text, time, address or path, so it changes with scores alone.

export const BASELINE_FORMAT = 1;

const share = z.number().min(0).max(1);

/** Scores are normalised to 0..1, and rounded to four places. */
const row = z
  .object({
    id: z.string(),
    /** Of the row's content. */
    hash: z.string(),
    /** Of all but its answers. Older baselines lack it. */
    inputHash: z.string().optional(),
    /** Absent for a scored row. */
    status: z.enum(["error", "not-applicable", "skipped"]).optional(),
    score: share.optional(),
    pass: z.boolean().optional(),
    /** With `classify`: 1 for the right class, whatever became of the checks. */
    accuracy: share.optional(),
    criteria: z.record(z.string(), share).optional(),
    /** The ids of the statements that did not apply to the row. */
    inapplicable: z.array(z.string()).optional(),
    metrics: z.partialRecord(metricSchema, z.number()).optional(),
    failedChecks: z.array(z.string()).optional(),
  })
  .refine(
    ({ status, score, pass }) =>
      status !== undefined || (score !== undefined && pass !== undefined),
    "it has no score",
  );

const baselineSchema = z.object({
  format: z.literal(BASELINE_FORMAT),
  /** A hash of which prompt file and target it is for. Older baselines lack it. */
  variant: z.string().optional(),
  /** Equal where scores can be compared, on any machine. */
  judging: z.object({
    judge: z.string(),
    mode: z.enum(MODE_NAMES),
    criteria: z.array(z.string()),
    embeddings: z.string().optional(),
    /** The versions of the parts that a program has registered. */
    custom: z.record(z.string(), z.string()).optional(),
    /** A short hash of each setting that shapes a verdict, by the setting's name. */
    fingerprints: z.record(z.string(), z.string()),
  }),
  /** A gate votes with these, so that a new label does not move it. */
  juryWeights: z.record(z.string(), z.array(share.nullable())).optional(),
  /** The names of the suite's checks. */
  checks: z.array(z.string()),
  /** By id, so that moving a line of the dataset changes nothing. */
  rows: z
    .array(row)
    .min(1)
    .refine((rows) => new Set(rows.map(({ id }) => id)).size === rows.length, "an id is repeated"),
});

export type Baseline = z.infer<typeof baselineSchema>;
export type BaselineRow = z.infer<typeof row>;
export type JudgeIdentity = Baseline["judging"];

/** JSON with one row on each line. */
export function formatBaseline({ rows, ...head }: Baseline): string {
  const opening = JSON.stringify({ ...head, rows: [] }, undefined, 2)
    .replace(/\]\n\}$/, "")
    // A jury's credits for a row go on one line too.
    .replaceAll(/\[\n(?: +(?:[\d.]+|null),?\n)+ +\]/g, (list) => list.replaceAll(/\s/g, ""));
  const lines = rows.map((entry) => `    ${JSON.stringify(entry)}`);
  return `${opening}\n${lines.join(",\n")}\n  ]\n}\n`;
}

/** Throws a `UserError` that names the file. */
export function parseBaseline(text: string, file: string): Baseline {
  const damaged = (why: string): UserError =>
    new UserError(
      `${file} is not a valid baseline (${why}). Restore it from git, or set it again with judgelens baseline.`,
    );
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw damaged(/^<{7} /m.test(text) ? "it holds a merge conflict" : messageOf(error));
  }
  if (z.object({ format: z.number().gt(BASELINE_FORMAT) }).safeParse(data).success) {
    throw new UserError(`${file} was written by a newer JudgeLens. Update this one.`);
  }
  const result = baselineSchema.safeParse(data);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw damaged(`${issue?.path.join(".")}: ${issue?.message}`);
}
