import type { DatasetEntry } from "../../core/datasets/row";
import { summariseRow } from "../../core/runs/row-summary";
import type { RowRecord, RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import { type EngineOptions, judgeRows } from "../../engine/rows/evaluate-rows";
import { inTimeSlices } from "../../engine/time-slices";
import { Spool } from "../../store/spool";

/** Lets a run see every row's output, checks and metrics before the judge is asked about any. */
export interface Prefilter {
  /** The ids of the rows to ask about. A run that leaves any out is partial. */
  choose(rows: RowSummary[], header: RunHeader): Set<string>;
  /** Called as each row's free part is done. */
  onRow?(): void;
}

/**
 * Judges in two passes, and gives one record for each row. What the first pass made is put aside
 * for the second, so that the judge sees the very output that was checked, with or without a cache.
 */
export async function* judgeScreened(
  entries: AsyncIterable<DatasetEntry>,
  engine: EngineOptions,
  screening: Prefilter,
  header: RunHeader,
): AsyncGenerator<RowRecord> {
  const waiting = new Spool<RowRecord>();
  try {
    const summaries: RowSummary[] = [];
    for await (const record of judgeRows(entries, { ...engine, holdJudge: true })) {
      summaries.push(summariseRow(record));
      screening.onRow?.();
      if (record.outcome.status === "skipped") waiting.set(record.id, record);
      else yield record;
    }

    const whole = summaries.length === header.rows && !engine.cancellation.stopping.isSet;
    const chosen = whole ? screening.choose(summaries, header) : new Set();
    const held = summaries.filter(({ status }) => status === "skipped");
    const left = new Set(
      held.sort((first, second) => first.index - second.index).map(({ id }) => id),
    );

    function* chosenEntries(): Generator<DatasetEntry> {
      for (const { id } of held) {
        const record = chosen.has(id) && waiting.get(id);
        if (record) yield { ...record, kind: "row", fields: {}, mapping: header.mapping };
      }
    }
    const judgeAlone = { ...engine, target: undefined, similarity: undefined };
    for await (const { id, outcome, exchanges, labelMatches } of judgeRows(
      inTimeSlices(chosenEntries()),
      judgeAlone,
    )) {
      const first = waiting.get(id);
      if (!first) continue;
      left.delete(id);
      yield { ...first, outcome, labelMatches, exchanges: [...first.exchanges, ...exchanges] };
    }
    for await (const id of inTimeSlices(left)) {
      const record = waiting.get(id);
      if (record) yield record;
    }
  } finally {
    waiting.close();
  }
}
