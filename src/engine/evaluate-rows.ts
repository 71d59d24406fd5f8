import { setImmediate } from "node:timers/promises";
import { readsColumns } from "../core/checks/row-values";
import type { Label, LabelReader } from "../core/datasets/labels";
import { otherColumns } from "../core/datasets/other-columns";
import type { DatasetEntry } from "../core/datasets/row";
import { combineRepeats, type JudgedOutput } from "../core/runs/repeats";
import type { RowRecord } from "../core/runs/run";
import type { Outcome } from "../core/runs/verdict";
import type { RowAllowance } from "./row-allowance";
import type { JudgeOptions } from "./rows/judge";
import type { Session } from "./session";

/** Rows that wait on an identical call hold no slot, so they need a bound of their own. */
const OPEN_ROWS_PER_SLOT = 32;

interface EvaluateOptions extends Pick<JudgeOptions, "judge"> {
  /** Without it, a row's `label` is not read. */
  labels?: LabelReader;
}

/** Gets a row's output, if it needs one, and goes straight on to judge it. */
export async function evaluateRow(
  session: Session,
  entry: DatasetEntry,
  index: number,
  { labels, judge }: EvaluateOptions = {},
): Promise<RowRecord> {
  const source = entry.kind === "row" ? entry : undefined;
  async function draw(sample: number): Promise<JudgedOutput> {
    const { content, outcome, exchanges, placeholder } = await session.generate(entry, sample);
    if (outcome) return { content, outcome, exchanges };
    // Nobody knows whether an output that is yet to be made will pass its checks.
    const judged = await session.judge(content, {
      judge,
      checks: placeholder ? [] : undefined,
      source,
      made: exchanges,
    });
    return { content, ...judged, exchanges: [...exchanges, ...judged.exchanges] };
  }

  const { repeats = 1 } = entry.kind === "row" ? session.settings : {};
  const draws: [Promise<JudgedOutput>, ...Promise<JudgedOutput>[]] = [draw(0)];
  while (draws.length < repeats) draws.push(draw(draws.length));
  const { content, ...judged } = combineRepeats(await Promise.all(draws), session.settings);
  const { id, hash, inputHash, line, endLine } = entry;
  const checksRow = readsColumns(session.settings.checks) || readsColumns(content.checks);
  const datasetLabel = content.label === undefined ? undefined : labels?.read(content.label);
  const taught = labels?.taught?.(content);
  return {
    id,
    hash,
    inputHash,
    variablesHash: session.generation || checksRow ? entry.variablesHash : undefined,
    ...(checksRow && { labelHash: entry.labelHash }),
    line,
    endLine,
    index,
    labelMatches: matchLabel(datasetLabel, judged.outcome),
    datasetLabel,
    ...(taught && { taught }),
    content,
    columns: source && otherColumns(source),
    embedding: session.similarity?.takeSpending(),
    ...judged,
  };
}

/** Yields each row as it finishes, with its index in the stream. */
export function evaluateRows(
  session: Session,
  entries: AsyncIterable<DatasetEntry>,
  options?: EvaluateOptions,
): AsyncGenerator<RowRecord> {
  // A pass without the judge wants every output first.
  const allowance = options?.judge === false ? undefined : session.allowance;
  async function evaluate(entry: DatasetEntry, index: number): Promise<RowRecord> {
    const record = await evaluateRow(session, entry, index, options);
    allowance?.learn(record);
    return record;
  }
  return mapRows(session, entries, evaluate, allowance);
}

/**
 * Works on rows as they stream in, and yields each result as it comes. A row starts only when the
 * queue of calls runs short, so one slow call holds up nothing else and memory follows the calls
 * in flight. No row is started once the session is stopping.
 */
export async function* mapRows<Item, Result>(
  session: Session,
  rows: AsyncIterable<Item>,
  work: (row: Item, index: number) => Promise<Result>,
  allowance?: RowAllowance,
): AsyncGenerator<Result> {
  const finished: Promise<Result>[] = [];
  let openRows = 0;
  let wake = (): void => undefined;
  session.onSlotFreed = () => wake();

  function start(row: Item, index: number): void {
    openRows++;
    const result = work(row, index);
    function finish(): void {
      openRows--;
      finished.push(result);
      wake();
    }
    result.then(finish, finish);
  }

  async function nextChange(): Promise<void> {
    await new Promise<void>((resolve) => (wake = resolve));
    // A call that took a freed slot is sent by the end of this turn, and must not wait for rows.
    await setImmediate();
    await setImmediate();
  }

  async function* yieldWhile(busy: () => boolean): AsyncGenerator<Result> {
    while (finished.length > 0 || busy()) {
      if (finished.length === 0) await nextChange();
      for (const result of finished.splice(0)) yield result;
    }
  }

  const mostOpen = session.calls.concurrency * OPEN_ROWS_PER_SLOT;
  const isFull = (): boolean =>
    session.saturated || openRows >= mostOpen || (allowance?.isUsedUp(openRows) ?? false);
  let index = 0;
  for await (const row of untilFailure(session, rows)) {
    if (finished.length > 0 || isFull()) yield* yieldWhile(isFull);
    if (session.cancellation.stopping.isSet) break;
    start(row, index++);
  }
  yield* yieldWhile(() => openRows > 0);
}

/** A failure stops the session and throws nothing, as the calls in flight are paid for. */
export async function* untilFailure<Item>(
  session: Session,
  items: AsyncIterable<Item>,
): AsyncGenerator<Item> {
  try {
    yield* items;
  } catch (error) {
    session.cancellation.fail(error);
  }
}

export function matchLabel(label: Label | undefined, outcome: Outcome): RowRecord["labelMatches"] {
  if (!label || outcome.status !== "scored") return undefined;
  const { verdict } = outcome;
  // A verdict that rests on checks or metrics alone is its own single judgment.
  const judgments = verdict.judgments.length > 0 ? verdict.judgments : [verdict];
  const matching = judgments.filter(({ winner, pass }) =>
    "winner" in label ? winner === label.winner : pass === label.pass,
  );
  return { matched: matching.length, total: judgments.length };
}
