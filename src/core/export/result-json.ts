// The JSON form of results, shared by `run --json` and the exports.

import type { CheckResult } from "../checks/check";
import { withWrittenChecks } from "../checks/write-check";
import type { Prediction } from "../classify/classes";
import type { RowContent, RowPlace } from "../datasets/row";
import type { JsonObject } from "../json";
import { comparesAnswers } from "../judging/mode";
import { isSplit } from "../jury/wording";
import type { Metrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import type { Repeat, RowRecord, RowResult, RunHeader } from "../runs/run";
import { targetFiguresOf } from "../runs/target-figures";
import type { CriterionScore, Outcome, RowStatus } from "../runs/verdict";
import type { RunOverview } from "../runs/view";
import type { JudgingSettings } from "../suite/settings";
import { describeTarget, type Variant } from "../targets/variant";
import { outputUnderTest, reasonOf } from "../view-models/row";

const JSON_FORMAT = 1;

export interface RowJson extends JsonObject {
  status: RowStatus;
  pass: boolean | null;
  criteria: Record<string, CriterionScore>;
  metrics: Metrics;
  checkResults: CheckResult[];
  classes?: Prediction;
}

type Shown = Omit<RowResult, "index"> & Partial<Pick<RowRecord, "content" | "exchanges">>;

/** With its `content`, the row can be read again as a row of a dataset. */
export function rowJson(row: Shown, content?: RowContent): RowJson {
  const { id, line, outcome, checks = [], metrics = {}, exchanges = [] } = row;
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  // Where a row has no label, a reader takes its "winner" for a person's vote.
  const label = content && verdict?.winner ? { label: content.label ?? "" } : {};
  const { ownInput, ...fields } = content ?? {};
  return {
    id,
    ...withWrittenChecks(fields),
    ...label,
    line,
    status: outcome.status,
    score: verdict?.score ?? null,
    pass: verdict?.pass ?? null,
    winner: verdict?.winner ?? null,
    criteria: verdict?.criteria ?? {},
    feedback: verdict?.feedback ?? null,
    samples: verdict?.samples ?? null,
    judges: verdict?.judges ?? [],
    ...(verdict?.votes && {
      votes: verdict.votes,
      split: isSplit({ votes: verdict.votes.map((vote) => vote.verdict ?? null) }),
    }),
    findings: verdict?.findings ?? null,
    ...(verdict?.inapplicable && { inapplicable: verdict.inapplicable }),
    ...(verdict?.prediction && { classes: verdict.prediction }),
    ...(row.repeats && { repeats: row.repeats.map(repeatJson) }),
    ...(row.content?.thinking !== undefined && { thinking: row.content.thinking }),
    ...targetFiguresOf({ exchanges }),
    checkResults: checks,
    metrics,
    warnings: verdict?.warnings ?? [],
    notes: "reason" in outcome ? [outcome.reason] : (verdict?.notes ?? []),
    error: outcome.status === "error" ? outcome.error : null,
    reason: reasonOf(row),
  };
}

/** A row of `run --json`. Its `output` is the answer under test, also where it has several. */
export function resultJson(record: RowRecord, settings: JudgingSettings): RowJson {
  const { id, content } = record;
  const { input = null, output_a, output_b, outputs } = content;
  return {
    id,
    input,
    output: outputUnderTest(content, settings) ?? null,
    ...(comparesAnswers(MODES[settings.mode]) && (outputs ? { outputs } : { output_a, output_b })),
    ...rowJson(record),
  };
}

function repeatJson({ content: { output, steps }, outcome }: Repeat): JsonObject {
  const { score = null, pass = null } = outcome.status === "scored" ? outcome.verdict : {};
  return { output: output ?? null, steps, status: outcome.status, score, pass };
}

const NOT_REACHED: Outcome = { status: "skipped", reason: "The run ended before this row." };

/** A planned row that has no result. */
export function unreachedRowJson(place: RowPlace): RowJson {
  return {
    id: place.id,
    input: null,
    output: null,
    ...rowJson({ ...place, outcome: NOT_REACHED }),
  };
}

function variantJson({ variant, prompt, target }: Variant): JsonObject {
  return { variant: variant ?? null, prompt: prompt?.path ?? null, target: describeTarget(target) };
}

/** The keys of a run's document that come before its rows. */
export function headJson(header: RunHeader): JsonObject {
  const { runId, settings, dataset, datasetFingerprint, mapping, subset } = header;
  return {
    format: JSON_FORMAT,
    runId,
    mode: settings.mode,
    judge: settings.judge.model,
    dataset,
    datasetFingerprint,
    mapping,
    subset: subset ?? null,
    scale: settings.scale,
    ...(header.subject && variantJson(header.subject)),
  };
}

/** The keys that come after them. */
export function tailJson({ summary, state, error, notices, durationMs }: RunOverview): JsonObject {
  return { state, error: error ?? null, notices, summary: { ...summary, durationMs } };
}

/** A run's document, up to its first row. */
export function documentStart(header: RunHeader): string {
  return `${JSON.stringify(headJson(header)).slice(0, -1)},"rows":[`;
}

export function documentRow(json: string, index: number): string {
  return `${index === 0 ? "" : ","}\n${json}`;
}

/** Left `open`, it can be given more keys. */
export function documentEnd(overview: RunOverview, open = false): string {
  return `\n],${JSON.stringify(tailJson(overview)).slice(1, -1)}${open ? "" : "}\n"}`;
}
