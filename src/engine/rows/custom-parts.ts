// Runs a program's own checks and metrics. One that fails says nothing of the answer.

import type { Observation } from "../../core/checks/plain-tests";
import { customNameIn, type Examined, requireCustom } from "../../core/custom/registry";
import { versionKey } from "../../core/custom/versions";
import { inputText, referencesOf, type RowContent } from "../../core/datasets/row";
import { messageOf } from "../../core/errors";
import { isObject } from "../../core/json";
import { candidateOf } from "../../core/judging/mode";
import type { Metrics } from "../../core/metrics/metrics";
import type { RowError } from "../../core/runs/verdict";
import type { RowContext } from "./context";

export async function observeCustom(
  name: string,
  output: string,
  row: RowContent,
  context: RowContext,
): Promise<Observation | { fault: string }> {
  const done = await run("check", name, output, row, context);
  if ("fault" in done) return done;
  const { pass, reason } = isObject(done.value) ? done.value : { pass: done.value, reason: null };
  if (typeof pass !== "boolean") return { fault: "must return true, false or { pass, reason }" };
  return { holds: pass, seen: typeof reason === "string" ? reason : `The check said ${pass}.` };
}

/** Unlike the built-in metrics, these need no reference. */
export async function measureCustom(
  row: RowContent,
  context: RowContext,
): Promise<{ metrics?: Metrics } | { error: RowError }> {
  const output = candidateOf(row, context.judging);
  if (output === undefined) return {};
  let metrics: Metrics | undefined;
  for (const metric of context.settings.metrics ?? []) {
    const name = customNameIn(metric);
    if (name === undefined) continue;
    const done = await run("metric", name, output, row, context);
    if ("value" in done && isShare(done.value)) {
      metrics = { ...metrics, [metric]: done.value };
      continue;
    }
    const fault = "fault" in done ? done.fault : "must return a number from 0 to 1";
    return { error: { code: "metric", message: `The metric ${metric} ${fault}.` } };
  }
  return { metrics };
}

function isShare(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value <= 1;
}

async function run(
  kind: "check" | "metric",
  name: string,
  output: string,
  row: RowContent,
  { settings, cancellation }: RowContext,
): Promise<{ value: unknown } | { fault: string }> {
  // Only what the settings name has its version in the run's fingerprint.
  const version = settings.custom?.[versionKey(kind, name)];
  if (version === undefined) return { fault: "is named by a row alone. Name it in the suite" };
  const part = requireCustom(kind, name);
  if (part.version !== version) return { fault: "changed its version during the run. Run again" };

  const signal = cancellation.cancelled.asSignal();
  // A copy, so that the program cannot change what the judge and the journal see.
  const { checks, ...item } = structuredClone(row);
  const answer: Examined = {
    output,
    input: inputText(row),
    references: referencesOf(row),
    item,
    signal,
  };
  try {
    signal.throwIfAborted();
    return { value: await untilAborted(part.examine(answer), signal) };
  } catch (error) {
    return { fault: `failed: ${messageOf(error).replace(/\.$/, "")}` };
  }
}

/** Settles on a cancel even if the work does not heed its signal. */
function untilAborted(work: unknown, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => reject(new Error("the run was cancelled"));
    signal.addEventListener("abort", giveUp);
    if (signal.aborted) giveUp();
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", giveUp));
  });
}
