import { messageOf, UserError } from "../core/errors";
import type { Model } from "../core/models/model";
import { PROMPT_VERSION } from "../core/prompts/judge-prompt";
import type { RowRecord, RunEnd, RunHeader } from "../core/runs/run";
import { Halt } from "../engine/halt";
import { judgeRows } from "../engine/judge-rows";
import { FileCache } from "../store/file-cache";
import { newRunId } from "../store/journal-paths";
import { JournalWriter } from "../store/journal-writer";
import { plannedEntries, type RunPlan } from "./plan";
import { RunView } from "./run-view";
import type { Workspace } from "./workspace";

export interface RunOptions {
  plan: RunPlan;
  model: Model;
  workspace: Workspace;
  signal?: AbortSignal;
  /** `fresh` draws new verdicts, while the cache goes on serving the first. */
  cache?: "use" | "fresh" | "off";
  /** Add the verdicts to this run, if it was judged alike. */
  addTo?: RunView;
  /** Called as each row finishes, which need not be in file order. */
  onRow?: (record: RowRecord) => void;
}

export interface LiveRun {
  view: RunView;
  done: Promise<RunEnd>;
}

/** Starts judging. Throws a `UserError`, before any call, if the store cannot be written. */
export function startRun(options: RunOptions): LiveRun {
  const { plan, workspace, addTo } = options;
  const parent = addTo?.header.fingerprint === plan.fingerprint ? addTo : undefined;
  const header: RunHeader = {
    runId: newRunId(),
    parent: parent?.header.runId,
    startedAt: new Date().toISOString(),
    dataset: workspace.datasetName(plan.source),
    rows: plan.rows.length,
    selection: plan.selection,
    settings: plan.settings,
    promptVersion: PROMPT_VERSION,
    fingerprint: plan.fingerprint,
    notices: plan.notices,
  };
  const journal = new JournalWriter(workspace.store, header);
  const view = parent ?? new RunView(header, true);

  async function run(): Promise<RunEnd> {
    const end = await judgeInto(journal, view, options).finally(() => journal.close());
    if (!parent) view.finish(end);
    return end;
  }
  return { view, done: run() };
}

async function judgeInto(
  journal: JournalWriter,
  view: RunView,
  { plan, model, workspace, signal, cache: cacheUse = "use", onRow }: RunOptions,
): Promise<RunEnd> {
  const started = performance.now();
  const halt = new Halt();
  const cancel = (): void => halt.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);

  const cache = cacheUse === "off" ? undefined : new FileCache(workspace.store);
  const { settings, calls, labels } = plan;
  const engine = { settings, calls, labels, model, halt, cache, fresh: cacheUse === "fresh" };
  let judged = 0;
  try {
    for await (const record of judgeRows(plannedEntries(plan), engine)) {
      view.add(record, journal.addRow(record));
      onRow?.(record);
      if (record.outcome.status !== "skipped") judged++;
    }
    if (judged < plan.rows.length) {
      const message = `${plan.source.name} changed while it was judged. Run again: finished rows are kept.`;
      halt.stop({ code: "dataset-changed", message });
    }
  } catch (error) {
    halt.stop({
      code: error instanceof UserError ? "storage" : "internal",
      message: messageOf(error),
    });
  } finally {
    signal?.removeEventListener("abort", cancel);
    cache?.close();
  }

  const durationMs = Math.round(performance.now() - started);
  let end: RunEnd = { state: judged < plan.rows.length ? "cancelled" : "complete", durationMs };
  if (halt.fault) end = { state: "stopped", error: halt.fault, durationMs };
  try {
    journal.end(end);
  } catch (error) {
    end = { state: "stopped", error: { code: "storage", message: messageOf(error) }, durationMs };
  }
  return end;
}
