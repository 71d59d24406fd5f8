import type { LabelReader } from "../../core/datasets/labels";
import type { DatasetEntry } from "../../core/datasets/row";
import { fits } from "../../core/judging/fit";
import { MODES } from "../../core/modes/modes";
import type { RowRecord } from "../../core/runs/run";
import { hintsIn } from "../../core/suite/hints";
import type { JudgingSettings } from "../../core/suite/settings";
import type { Generation } from "../../core/targets/generation";
import { Caller, type CallerOptions } from "../calls/caller";
import { rehearse } from "../rehearse";
import { Checker } from "./checker";
import { Generator } from "./generate";
import { judgeRow } from "./judge-row";
import type { SimilarityMeter } from "./measure-row";

export interface EngineOptions extends CallerOptions {
  settings: JudgingSettings;
  labels: LabelReader;
  similarity?: SimilarityMeter;
  /** Makes the outputs, where the rows do not hold them. */
  target?: Pick<CallerOptions, "chain" | "cache"> & { generation: Generation };
  /** Skips the rows that need the judge, once they have their output, checks and metrics. */
  holdJudge?: boolean;
}

/** Rows that wait on an identical call hold no slot, so they need a bound of their own. */
const OPEN_ROWS_PER_SLOT = 32;

/** By then the first calls are on their way. */
const GET_READY_AFTER_MS = 30;

/**
 * Judges rows as they stream in, and yields each as it finishes, with its index in the stream.
 * A row is read only when the queue of calls runs short, so one slow call holds up nothing else
 * and memory follows the calls in flight.
 */
export async function* judgeRows(
  entries: AsyncIterable<DatasetEntry>,
  options: EngineOptions,
): AsyncGenerator<RowRecord> {
  const { settings, labels, similarity, target, cancellation, concurrency } = options;
  const mode = MODES[settings.mode];
  const caller = new Caller(options);
  const judging = mode.prepare(settings);
  const hints = hintsIn(settings);
  const checker = new Checker();
  cancellation.cancelled.listen(() => checker.close());
  // A fresh verdict is a second opinion on the same output.
  const generator =
    target &&
    new Generator(target.generation, caller.alongside({ ...target, fresh: false }), cancellation);
  const context = {
    generator,
    settings,
    hints,
    mode,
    judging,
    labels,
    checker,
    similarity,
    caller,
    cancellation,
    holdJudge: options.holdJudge,
  };

  const finished: Promise<RowRecord>[] = [];
  let openRows = 0;
  let wake = (): void => undefined;
  caller.onSlotFreed = () => wake();

  function start(entry: DatasetEntry, index: number): void {
    openRows++;
    const record = judgeRow(entry, index, context);
    function finish(): void {
      openRows--;
      finished.push(record);
      wake();
    }
    record.then(finish, finish);
  }

  async function* yieldWhile(busy: () => boolean): AsyncGenerator<RowRecord> {
    while (finished.length > 0 || busy()) {
      if (finished.length === 0) await new Promise<void>((resolve) => (wake = resolve));
      for (const record of finished.splice(0)) yield await record;
    }
  }

  const full = (): boolean => caller.saturated || openRows >= concurrency * OPEN_ROWS_PER_SLOT;
  let getReady: NodeJS.Timeout | undefined;
  let index = 0;
  for await (const entry of entries) {
    if (cancellation.stopping.isSet) break;
    if (!getReady && !hints.unjudged && entry.kind === "row" && fits(entry.content, mode, hints)) {
      getReady = setTimeout(() => {
        caller.prepareCache();
        rehearse(judging, entry.content);
      }, GET_READY_AFTER_MS);
    }
    start(entry, index++);
    yield* yieldWhile(full);
  }
  yield* yieldWhile(() => openRows > 0);
  clearTimeout(getReady);
  checker.close();
}
