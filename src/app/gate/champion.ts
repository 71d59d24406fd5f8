import { dirname, resolve } from "node:path";
import type { DatasetSource } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { RowError } from "../../core/runs/verdict";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/variant";
import type { SharedBudget } from "../../engine/calls/budget";
import { FallbackChain } from "../../engine/calls/fallback-chain";
import { judgeRows } from "../../engine/rows/evaluate-rows";
import { blameTarget } from "../../engine/rows/generate";
import { FileCache } from "../../store/file-cache";
import { entriesOf } from "../datasets/inspect-dataset";
import { fileSource } from "../datasets/sources";
import type { Connection } from "../models/connect";
import { connectRun, type RunModels } from "../models/connect-run";
import { plannedEntries, planRuns, type RunPlan } from "../plan/plan";
import { openRunContext, requirePrices } from "../run/session";
import { teamOf } from "../workspace/team";
import type { GatePlan } from "./plan-gate";
import type { GateOptions } from "./set-baseline";

/** Production: its outputs by row id, or what makes them. */
export type Champion =
  { outputs: Map<string, string> } | { plan: RunPlan; target: RunModels["target"] };

/** Undefined without a tournament. It makes no call. */
export async function connectChampion(
  { request, place, plan: own }: GatePlan,
  connection: Connection,
): Promise<Champion | undefined> {
  const { suite, overrides } = request;
  const production = overrides?.gate?.tournament ?? suite?.gate?.tournament;
  if (!production) return undefined;
  const { prompt, target, outputs } = production;
  if (outputs !== undefined) {
    const path = resolve(dirname(place.suitePath ?? "."), outputs);
    return { outputs: await readOutputs({ ...fileSource(path), fields: own.source.fields }, own) };
  }

  // What production does not name, it shares with the run, flags included.
  const layers = {
    suite: { ...suite, prompt: prompt ?? suite?.prompt, target: target ?? suite?.target },
    overrides: {
      ...overrides,
      ...(prompt && { prompt: undefined }),
      ...(target && { target: undefined }),
    },
  };
  const [plan, ...others] = await planRuns({ ...request, ...layers }, place);
  if (others.length > 0)
    throw new UserError("gate.tournament must name one prompt and one target.");
  const models = await connectRun(plan, connection);
  requirePrices(plan.calls, models.target ? [models.target] : []);
  return { plan, target: models.target };
}

async function readOutputs(source: DatasetSource, own: RunPlan): Promise<Map<string, string>> {
  const wanted = new Set(own.rows.map(({ id }) => id));
  const outputs = new Map<string, string>();
  for await (const entry of entriesOf(source)) {
    const output = entry.kind === "row" ? entry.content.output : undefined;
    if (output !== undefined && wanted.has(entry.id)) outputs.set(entry.id, output);
  }
  if (outputs.size > 0) return outputs;
  throw new UserError(
    `${source.name} has no output for any row of ${own.source.name}. ` +
      "Give each of its rows an output, and the same id or input.",
  );
}

/** Through the cache and the budget like any outputs, but into no journal of their own. */
export async function makeOutputs(
  plan: RunPlan,
  model: RunModels["target"],
  options: GateOptions & { tab: SharedBudget },
): Promise<{ outputs: Map<string, string> } | { fault: RowError }> {
  const { subject, labels, calls } = plan;
  const outputs = new Map<string, string>();
  if (!subject || !model) return { outputs };
  const context = openRunContext(calls, options);
  const chain = new FallbackChain([model], context, blameTarget);
  const cached = options.cache !== "off" && isRepeatable(subject);
  const cache = cached
    ? new FileCache(options.workspace.store, teamOf(options.workspace))
    : undefined;
  const settings = { ...plan.settings, checks: undefined };
  const target = { generation: generationFor(subject, subject.template, settings), chain, cache };
  const { cancellation } = context;
  const engine = {
    settings,
    labels,
    target,
    chain,
    cache,
    cancellation,
    concurrency: calls.concurrency,
  };
  try {
    const records = judgeRows(plannedEntries(plan), { ...engine, fresh: false, holdJudge: true });
    for await (const { id, content } of records) {
      if (content.output !== undefined) outputs.set(id, content.output);
    }
  } finally {
    for (const part of [chain, cache, context]) part?.close();
  }
  return cancellation.fault ? { fault: cancellation.fault } : { outputs };
}
