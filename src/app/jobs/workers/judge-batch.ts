import type { DatasetEntry } from "../../../core/datasets/row";
import type { RowRecord } from "../../../core/runs/run";
import type { RowError } from "../../../core/runs/verdict";
import { FallbackChain } from "../../../engine/calls/fallback-chain";
import { judgeRows } from "../../../engine/rows/evaluate-rows";
import { inTimeSlices } from "../../../engine/time-slices";
import { FileCache } from "../../../store/file-cache";
import type { RunOptions } from "../../run/live-run";
import { openRunContext } from "../../run/session";
import { teamOf } from "../../workspace/team";

interface BatchOptions extends Pick<
  RunOptions,
  "plan" | "models" | "workspace" | "tab" | "signal"
> {
  /** No call may start. Those in flight go on, until `signal`. */
  stopping: AbortSignal;
  onRow: (record: RowRecord) => void;
}

/** Judges the rows at these places, with no journal. Gives the fault that stopped it, if one did. */
export async function judgeBatch(
  entries: DatasetEntry[],
  places: number[],
  options: BatchOptions,
): Promise<RowError | undefined> {
  const { plan, models, workspace, stopping, onRow } = options;
  const { settings, labels, calls } = plan;
  const team = teamOf(workspace);
  const cache = new FileCache(workspace.store, team);
  const context = openRunContext(calls, options);
  const chain = new FallbackChain(models, context);
  const { cancellation } = context;
  const stop = (): void => cancellation.stop();
  if (stopping.aborted) stop();
  stopping.addEventListener("abort", stop);
  try {
    const rows = inTimeSlices(places.flatMap((place) => entries[place] ?? []));
    const { concurrency } = calls;
    const engine = { settings, labels, chain, cancellation, cache, fresh: false, concurrency };
    for await (const record of judgeRows(rows, engine)) {
      const { status } = record.outcome;
      // Such an error may be this worker's alone, as with a bad key. Another may do better.
      if (status === "skipped" || (status === "error" && cancellation.stopping.isSet)) continue;
      onRow({ ...record, index: places[record.index] ?? record.index });
    }
    return cancellation.fault;
  } finally {
    stopping.removeEventListener("abort", stop);
    for (const part of [chain, context, cache]) part.close();
    await team?.repliesWritten;
  }
}
