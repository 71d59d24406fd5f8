// These describe responses in the OpenAPI document. What they declare is promised; each may gain keys.

import * as z from "zod";
import { JOB_STATES } from "../app";
import { MODE_NAMES } from "../core/modes/modes";

const object = z.looseObject;
const text = z.string();
const count = z.int();
const mode = z.enum(MODE_NAMES);
const score = z.number().nullable().describe("From 0 to 1, and null where there is none.");
const interval = z.array(z.number()).length(2).nullable().describe("95%.");
const fault = object({ code: text, message: text });
const next = count.nullable().describe("The offset to ask for next. Null when no more will come.");

export const envelope = object({ error: fault.extend({ requestId: text }) });

const row = object({
  id: text,
  line: count,
  status: z.enum(["scored", "error", "not-applicable", "skipped"]),
  score,
  pass: z.boolean().nullable(),
  winner: z.enum(["a", "b", "tie"]).nullable(),
  criteria: z.record(text, object({ score, reason: text })),
  inapplicable: z.record(text, text).optional(),
  metrics: z.record(text, z.number()),
  warnings: z.array(fault),
  error: fault.nullable(),
});

const summary = object({
  rows: count,
  scored: count,
  errors: count,
  notApplicable: count,
  skipped: count,
  score,
  interval,
  passRate: score,
  calls: count,
  cachedCalls: count,
});

const runFacts = { runId: text, mode, judge: text, dataset: text, state: text };

export const run = object({
  format: z.literal(1),
  ...runFacts,
  error: fault.nullable(),
  notices: z.array(text),
  summary,
});
export const evaluation = run.extend({ rows: z.array(row) });
export const rowPage = object({ rows: z.array(row), next });

const entry = summary.extend({ ...runFacts, experiment: text, startedAt: text });
export const runs = object({ runs: z.array(entry), total: count, next });
export const experiments = object({
  experiments: z.array(object({ name: text, runs: count, latest: entry })),
});

export const job = object({
  id: text,
  state: z.enum(JOB_STATES),
  createdAt: text,
  endedAt: text.nullable(),
  rows: count,
  done: count,
  runId: text.nullable().describe("Its run in the history, once it has ended."),
  summary: summary.nullable(),
  error: fault.nullable(),
});

export const consistency = object({
  state: text,
  repeats: count,
  summary: object({ flaky: object({ count, rows: count, rate: score, interval }) }),
  rows: z.array(object({ id: text, line: count, flaky: z.boolean(), mean: score, interval })),
});

export const validation = object({
  mode,
  valid: z.boolean(),
  rows: count,
  errors: count,
  warnings: count,
  problems: z.array(object({ line: count, severity: text, message: text })),
  notices: z.array(text),
});

export const comparison = object({
  verdict: z.enum(["better", "worse", "same", "inconclusive"]),
  delta: z.number().nullable(),
  interval,
  paired: count,
});

const side = object({ runId: text, judge: text, passRate: score });
const figure = object({ value: z.number().nullable(), interval, rows: count });
export const agreement = object({
  first: side,
  second: side,
  paired: count,
  accuracy: figure,
  kappa: figure,
  spearman: figure,
});

export const health = object({ status: z.literal("ok"), version: text });

export const providers = object({
  judges: z.array(object({ name: text, provider: text, default: z.boolean() })),
  quota: object({ limit: count, used: count, refillsInSeconds: count }),
});

const criterion = object({ name: text, description: text });
export const criteria = object({
  criteria: z.array(criterion),
  modes: z.array(object({ mode, defaults: z.array(text), criteria: z.array(criterion) })),
});

const example = object({ name: text, mode, about: text });
export const examples = object({ examples: z.array(example), notice: text });
export const exampleJob = example.extend({
  notice: text,
  job: object({}).describe("A body for POST /api/v1/jobs."),
});
