import { messageOf, UserError } from "../../core/errors";
import { summariseRow } from "../../core/runs/row-summary";
import type { RowRecord, RunEnd, RunHeader } from "../../core/runs/run";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/variant";
import type { SharedBudget } from "../../engine/calls/budget";
import { FallbackChain } from "../../engine/calls/fallback-chain";
import type { RunContext } from "../../engine/calls/rate-limited-client";
import type { Cancellation } from "../../engine/cancellation";
import { judgeRows } from "../../engine/rows/evaluate-rows";
import { blameTarget } from "../../engine/rows/generate";
import { FileCache } from "../../store/file-cache";
import { type Journal, JournalWriter, NO_JOURNAL } from "../../store/journal-writer";
import { Embedder } from "../embed";
import { saveSummaries } from "../history/stored-summaries";
import type { RunModels } from "../models/connect-run";
import { plannedEntries, type RunPlan } from "../plan/plan";
import { BatchedSimilarity } from "../similarity";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { continues, headerFor } from "./header";
import { judgeScreened, type Prefilter } from "./prefilter";
import { RunView } from "./run-view";
import { entriesInOrder, inPlannedPlaces, type RowSchedule } from "./schedule";
import { openRunContext, requirePrices } from "./session";

export interface RunOptions extends RunModels {
  plan: RunPlan;
  workspace: Workspace;
  signal?: AbortSignal;
  /** `fresh` draws new verdicts, while the cache goes on serving the first. */
  cache?: "use" | "fresh" | "off";
  /** Writes no journal or ledger, so its view has no details. It goes with `cache: "off"`. */
  unstored?: boolean;
  /** Add the verdicts to this run, if it was judged alike. */
  addTo?: RunView;
  /** The id in `addTo` of the one row being judged, if an edit has changed its identity. */
  replaces?: string;
  /** Someone is waiting for this, as for a re-judge: its calls go ahead of other runs' calls. */
  urgent?: boolean;
  /** Shares the budget with other runs. */
  tab?: SharedBudget;
  steering?: RowSchedule;
  screening?: Prefilter;
  /** What the run's header says beyond, or in place of, the plan. */
  header?: Partial<Pick<RunHeader, "runId" | "orderSeed" | "promptFrom" | "subject">>;
  /** Called as each row finishes, which need not be in file order. */
  onRow?: (record: RowRecord) => void;
}

export interface LiveRun {
  view: RunView;
  done: Promise<RunEnd>;
  /** How much longer the server has asked the run to wait. */
  pauseMs: () => number;
}

/** Starts judging. Throws a `UserError`, before any call, if the run could not be kept or budgeted. */
export function startRun(options: RunOptions): LiveRun {
  const { plan, models, embeddings, target, workspace, addTo } = options;
  requirePrices(plan.calls, [models, embeddings ?? [], target ?? []].flat());
  const parent = addTo && continues(plan, addTo.header) ? addTo : undefined;
  const header: RunHeader = {
    ...headerFor(plan, workspace),
    ...options.header,
    parent: parent?.header.runId,
    replaces: parent && options.replaces,
  };
  const journal = options.unstored ? NO_JOURNAL : new JournalWriter(workspace.store, header);
  const view = parent ?? new RunView(header, true);
  const context = openRunContext(plan.calls, {
    ...options,
    workspace: options.unstored ? undefined : workspace,
  });
  const chain = new FallbackChain(models, context);
  const targetChain = new FallbackChain(target ? [target] : [], context, blameTarget);

  async function run(): Promise<RunEnd> {
    const end = await judgeInto({ journal, view, chain, targetChain, context }, options).finally(
      () => {
        for (const part of [chain, targetChain, context, journal]) part.close();
      },
    );
    if (parent) return end;
    view.finish(end);
    if (!options.unstored) await saveSummaries(workspace.store, view);
    return end;
  }
  const finishUpload = teamOf(workspace)?.follow(header.parent ?? header.runId);
  const done = finishUpload ? run().finally(finishUpload) : run();
  return { view, done, pauseMs: () => Math.max(chain.pauseMs, targetChain.pauseMs) };
}

interface RunParts {
  journal: Journal;
  view: RunView;
  chain: FallbackChain;
  targetChain: FallbackChain;
  context: RunContext;
}

async function judgeInto(
  { journal, view, chain, targetChain, context }: RunParts,
  { plan, embeddings, workspace, cache: cacheUse = "use", ...options }: RunOptions,
): Promise<RunEnd> {
  const { replaces, steering, screening, onRow } = options;
  const started = performance.now();
  const cache = cacheUse === "off" ? undefined : new FileCache(workspace.store, teamOf(workspace));
  const { settings, calls, labels, subject } = plan;
  const fresh = cacheUse === "fresh";
  const { cancellation } = context;
  const similarity =
    embeddings && new BatchedSimilarity(new Embedder(embeddings, context, cache && workspace));
  const { concurrency } = calls;
  const target = subject && {
    generation: generationFor(subject, subject.template, settings),
    chain: targetChain,
    cache: isRepeatable(subject) ? cache : undefined,
  };
  const engine = {
    settings,
    labels,
    target,
    similarity,
    chain,
    cancellation,
    cache,
    fresh,
    concurrency,
  };

  function stopFor(error: unknown): void {
    const code = error instanceof UserError ? "storage" : "internal";
    cancellation.stop({ code, message: messageOf(error) });
  }

  const entries = steering ? entriesInOrder(plan, steering.rows) : plannedEntries(plan);
  const readable = untilFailure(entries, stopFor);
  const records = screening
    ? untilFailure(judgeScreened(readable, engine, screening, view.header), stopFor)
    : judgeRows(readable, engine);
  let judged = 0;
  let spared = 0;
  for await (const record of steering ? inPlannedPlaces(plan, steering, records) : records) {
    // After a fault the loop goes on, as the calls in flight are paid for and may yet be kept.
    try {
      view.add(record, journal.addRow(record), replaces);
      onRow?.(record);
      if (record.outcome.status !== "skipped") judged++;
      else if (screening && !cancellation.stopping.isSet) spared++;
      if (steering?.isEnough?.(summariseRow(record))) cancellation.stop();
    } catch (error) {
      stopFor(error);
    }
  }
  cache?.close();
  similarity?.close();
  const due = steering ? steering.rows.length + (steering.carried?.length ?? 0) : plan.rows.length;
  if (judged + spared !== due) {
    const message = `${plan.source.name} changed while it was judged. Run again: finished rows are kept.`;
    cancellation.stop({ code: "dataset-changed", message });
  }

  const facts = {
    notices: [...(target?.generation.notices ?? []), ...targetChain.notices(), ...chain.notices()],
    durationMs: Math.round(performance.now() - started),
  };
  let end: RunEnd = { ...endingOf(judged === plan.rows.length, cancellation, options), ...facts };
  try {
    journal.end(end);
  } catch (error) {
    end = { state: "stopped", error: { code: "storage", message: messageOf(error) }, ...facts };
  }
  return end;
}

function endingOf(
  whole: boolean,
  { fault, cancelled }: Cancellation,
  { steering, screening }: Pick<RunOptions, "steering" | "screening">,
): Pick<RunEnd, "state" | "error"> {
  if (fault && !(steering && fault.code === "budget")) return { state: "stopped", error: fault };
  if (whole) return { state: "complete" };
  return { state: (steering ?? screening) && !cancelled.isSet ? "partial" : "cancelled" };
}

async function* untilFailure<Item>(
  items: AsyncIterable<Item>,
  onFailure: (error: unknown) => void,
): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    onFailure(error);
  }
}
