import { combineRepeats, type JudgedOutput, outputsOf } from "../../core/runs/repeats";
import { summariseRow } from "../../core/runs/row-summary";
import type { RowRecord, RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import { evaluateRows, mapRows, matchLabel, untilFailure } from "../../engine/evaluate-rows";
import type { Session } from "../../engine/session";
import { inTimeSlices } from "../../engine/time-slices";
import { Spool } from "../../store/spool";
import type { RunPlan } from "../plan/plan";
import { plannedEntries } from "../plan/planned-rows";
import type { ProgressMeter } from "./progress";
import type { RowSchedule } from "./schedule";

/** Sees every row's output, checks and metrics, and gives the ids of those to ask the judge about. */
type Prefilter = (rows: RowSummary[], header: RunHeader) => Set<string>;

/**
 * Evaluates in two passes, and gives one record for each row. What the first pass made is put aside
 * for the second, so that the judge sees the very output that was checked, with or without a cache.
 */
export function prefiltered(plan: RunPlan, choose: Prefilter): RowSchedule {
  async function* evaluate(
    session: Session,
    header: RunHeader,
    progress: ProgressMeter,
  ): AsyncGenerator<RowRecord> {
    const waiting = new Spool<RowRecord>();
    try {
      const rows: RowSummary[] = [];
      const options = { labels: plan.labels, judge: false } as const;
      for await (const record of evaluateRows(session, plannedEntries(plan), options)) {
        rows.push(summariseRow(record));
        if (record.outcome.status === "skipped") {
          waiting.set(record.id, record);
          progress.advance();
        } else {
          yield record;
        }
      }

      const whole = rows.length === header.rows && !session.cancellation.stopping.isSet;
      const chosen = whole ? choose(rows, header) : new Set();
      const held = rows.filter(({ status }) => status === "skipped");
      const left = new Set(held.sort((one, other) => one.index - other.index).map(({ id }) => id));
      const due = [...left].filter((id) => chosen.has(id));
      if (due.length > 0) progress.begin("judge", due.length);

      const judged = mapRows(session, readBack(waiting, due), (record) =>
        judgeHeld(session, record),
      );
      for await (const record of judged) {
        left.delete(record.id);
        yield record;
      }
      yield* readBack(waiting, left);
    } finally {
      waiting.close();
    }
  }

  return {
    size: plan.rows.length,
    evaluate: (session, ...run) => untilFailure(session, evaluate(session, ...run)),
  };
}

async function* readBack(
  waiting: Spool<RowRecord>,
  ids: Iterable<string>,
): AsyncGenerator<RowRecord> {
  for await (const id of inTimeSlices(ids)) {
    const record = waiting.get(id);
    if (record) yield record;
  }
}

async function judgeHeld(session: Session, held: RowRecord): Promise<RowRecord> {
  async function judge(output: JudgedOutput): Promise<JudgedOutput> {
    if (output.outcome.status !== "skipped") return output;
    const { content, checks = [], exchanges: made } = output;
    const { outcome, exchanges } = await session.judge(content, { checks, made, metrics: false });
    return { ...output, outcome, exchanges: [...output.exchanges, ...exchanges] };
  }

  const [first, ...others] = outputsOf(held);
  const outputs = await Promise.all([judge(first), ...others.map(judge)]);
  const judged = combineRepeats(outputs, session.settings);
  return { ...held, ...judged, labelMatches: matchLabel(held.datasetLabel, judged.outcome) };
}
