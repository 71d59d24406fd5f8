// The gate's last stage: a pairwise run of production's outputs, as A, against the gate's own.

import { dirname, resolve } from "node:path";
import type { DatasetSource, RowContent } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { GatedRun } from "../../core/gate/evidence";
import { MODES } from "../../core/modes/modes";
import type { RowError } from "../../core/runs/verdict";
import { resolveSettings } from "../../core/suite/resolve";
import type { JudgingSettings } from "../../core/suite/settings";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/subject";
import { blameTarget } from "../../engine/generator";
import { JudgeChain } from "../../engine/judge-chain";
import { judgeRows } from "../../engine/judge-rows";
import type { Tab } from "../../engine/purse";
import { FileCache } from "../../store/file-cache";
import type { Connection } from "../connect";
import { connectRun, type RunModels } from "../connect-run";
import { type Estimate, estimateRun, sumOfEstimates } from "../estimate";
import { entriesOf } from "../inspect-dataset";
import { startRun } from "../live-run";
import { fingerprintOf, plannedEntries, planRun, planRuns, type RunPlan } from "../plan";
import { openRunContext, requirePrices } from "../run-context";
import type { RunView } from "../run-view";
import { fileSource, textSource } from "../sources";
import { teamOf } from "../team";
import type { Workspace } from "../workspace";
import { gatedRun, type GatePlan } from "./plan-gate";
import type { GateOptions } from "./set-baseline";

/** Production: its outputs by row id, or what makes them. */
export type Rival =
  { outputs: Map<string, string> } | { plan: RunPlan; target: RunModels["target"] };

type Contest = GatePlan & { models: RunModels };
type Options = GateOptions & { tab: Tab };

/** Undefined without a tournament. It makes no call. */
export async function connectRival(
  { request, place, plan: own }: GatePlan,
  connection: Connection,
): Promise<Rival | undefined> {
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

/** The games are not known yet, so each is taken to cost what judging its row once does. */
export async function estimateTournament(
  { plan, models }: Contest,
  rival: Rival,
  workspace: Workspace | undefined,
): Promise<Estimate | undefined> {
  // The run's own outputs are already counted.
  const target = models.target && { ...models.target, paid: false };
  const oneOrder = await estimateRun(plan, { models: models.models, target }, undefined);
  const outputs =
    "plan" in rival
      ? await estimateRun(rival.plan, { models: [], target: rival.target }, workspace)
      : undefined;
  const parts = [oneOrder, oneOrder, outputs].filter((part) => part !== undefined);
  return parts.length > 0 ? sumOfEstimates(parts) : undefined;
}

export async function startTournament(
  gate: Contest,
  rival: Rival,
  view: RunView,
  options: Options,
): Promise<GatedRun> {
  const made = "plan" in rival ? await makeOutputs(rival.plan, rival.target, options) : rival;
  const unplayed = { ...gatedRun(view), rows: [] };
  if ("fault" in made) return { ...unplayed, state: "stopped", error: made.fault };
  if (options.signal?.aborted) return { ...unplayed, state: "cancelled" };

  const lines: string[] = [];
  for (const { id } of gate.plan.rows) {
    const content = (await view.detail(id))?.records[0].content;
    const theirs = made.outputs.get(id);
    if (content?.output !== undefined && theirs !== undefined)
      lines.push(game(id, content, theirs));
  }
  if (lines.length === 0) return unplayed;

  const name = `${gate.plan.experiment} (tournament)`;
  const source = textSource(`${name}.jsonl`, lines.join("\n"));
  const planned = await planRun({ source, overrides: { mode: "pairwise" } });
  const settings = pairwiseSettings(gate.plan.settings);
  const plan = {
    ...planned,
    settings,
    calls: gate.plan.calls,
    fingerprint: fingerprintOf(settings),
  };
  const run = startRun({ ...options, plan, models: gate.models.models });
  await run.done;
  return gatedRun(run.view);
}

function game(id: string, own: RowContent, theirs: string): string {
  const { input, reference, contexts, tags, output } = own;
  return JSON.stringify({
    id,
    input,
    reference,
    contexts,
    tags,
    output_a: theirs,
    output_b: output,
  });
}

/** The criteria of rag, agent and rubric are not scores of an answer's text, so they do not carry over. */
function pairwiseSettings(own: JudgingSettings): JudgingSettings {
  const { judge, fallback, instructions, samples, tieMargin, mode, criteria, scale } = own;
  const { settings } = resolveSettings({}, MODES.pairwise);
  const graded = mode === "pointwise" || mode === "reference";
  return {
    ...settings,
    judge,
    fallback,
    instructions,
    samples,
    tieMargin,
    custom: own.custom,
    ...(graded && { criteria, scale }),
  };
}

/** Through the cache and the budget like any outputs, but into no journal of their own. */
async function makeOutputs(
  plan: RunPlan,
  model: RunModels["target"],
  options: Options,
): Promise<{ outputs: Map<string, string> } | { fault: RowError }> {
  const { subject, labels, calls } = plan;
  const outputs = new Map<string, string>();
  if (!subject || !model) return { outputs };
  const context = openRunContext(calls, options);
  const chain = new JudgeChain([model], context, blameTarget);
  const cached = options.cache !== "off" && isRepeatable(subject);
  const cache = cached
    ? new FileCache(options.workspace.store, teamOf(options.workspace))
    : undefined;
  const settings = { ...plan.settings, checks: undefined };
  const target = { generation: generationFor(subject, subject.template, settings), chain, cache };
  const { halt } = context;
  const engine = { settings, labels, target, chain, cache, halt, concurrency: calls.concurrency };
  try {
    const records = judgeRows(plannedEntries(plan), { ...engine, fresh: false, holdJudge: true });
    for await (const { id, content } of records) {
      if (content.output !== undefined) outputs.set(id, content.output);
    }
  } finally {
    for (const part of [chain, cache, context]) part?.close();
  }
  return halt.fault ? { fault: halt.fault } : { outputs };
}
