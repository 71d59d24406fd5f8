import pLimit from "p-limit";
import { type DatasetEntry, inputText, type RowContent } from "../../core/datasets/row";
import type { Judging } from "../../core/judging/mode";
import { OFFLINE } from "../../core/models/model";
import type { ReplyCache } from "../../core/models/reply-cache";
import { PAIR_MODE } from "../../core/modes/modes";
import type { Progress } from "../../core/runs/progress";
import type { Exchange } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import type { Outcome, RowStatus } from "../../core/runs/verdict";
import { OFFLINE_NOTICE } from "../../core/runs/wording";
import type { Spending } from "../../core/spending/amounts";
import type { Estimate } from "../../core/spending/estimate";
import { excerpt } from "../../core/text";
import type { SampleRow } from "../../core/trust/diagnostics/alterations";
import {
  DIAGNOSTIC_FORMAT,
  type DiagnosticReport,
  type LeftOutRow,
  type Reading,
  readingOf,
} from "../../core/trust/diagnostics/diagnostic";
import type { Judged } from "../../engine/rows/judge";
import type { Session } from "../../engine/session";
import { announceDiagnostic } from "../../store/diagnostic-files";
import { dryRun } from "../run/estimate";
import { execute } from "../run/execution";
import type { ProgressMeter } from "../run/progress";
import type { StartOptions } from "../run/task";
import type { ConnectedDiagnostic, DiagnosticRequest } from "./diagnostic-plan";
import { basisOf } from "./stored-diagnostics";

const INPUT_LENGTH = 120;

/** Gets the judge's own verdict on a row, which no check or metric has a part in. */
type AskJudge = (
  row: RowContent,
  how?: { oneOrder?: boolean; repeat?: number },
) => Promise<Reading>;

/** What a diagnostic does with one of its rows. */
export type TestRow<Result> = (
  row: SampleRow,
  ask: AskJudge,
  among: { rows: SampleRow[]; index: number },
) => Promise<Result>;

interface Tested<Result> {
  facts: Omit<DiagnosticReport, "kind">;
  /** In file order. */
  results: Result[];
}

/** Goes through the diagnostic's work, and counts what `replies` lacks. */
export function estimateDiagnostic(
  diagnostic: ConnectedDiagnostic,
  request: DiagnosticRequest,
  replies: ReplyCache | undefined,
  testRow: TestRow<unknown>,
): Promise<Estimate | undefined> {
  return dryRun(diagnostic, { ...request, judgeCache: replies }, (session) =>
    testRows(session, diagnostic.entries, testRow),
  );
}

/** It writes no journal, so no history ever sees it. Without `replies`, it uses the store's cache. */
export function runDiagnostic<Result extends { line: number }>(
  diagnostic: ConnectedDiagnostic,
  request: DiagnosticRequest,
  replies: ReplyCache | undefined,
  testRow: TestRow<Result>,
  options: StartOptions | undefined,
): Promise<Tested<Result>> {
  const { plan, entries } = diagnostic;
  const { settings } = plan;
  const started = Date.now();
  const endAnnouncement = announceDiagnostic(request.workspace.store);
  return execute(request, options, async (execution): Promise<Tested<Result>> => {
    const session = execution.openSession(diagnostic, replies);
    const { results, leftOut, counts, spending } = await testRows(
      session,
      entries,
      testRow,
      execution.progress,
    );
    const { fault } = session.cancellation;
    const unfinished = counts.skipped > 0 ? "cancelled" : "complete";
    return {
      results: byLine(results),
      facts: {
        format: DIAGNOSTIC_FORMAT,
        ...basisOf(plan, request.workspace),
        startedAt: new Date(started).toISOString(),
        durationMs: Date.now() - started,
        judge: settings.judge.model,
        mode: settings.mode,
        scale: settings.scale,
        planned: entries.length,
        leftOut: byLine(leftOut),
        state: fault ? "stopped" : unfinished,
        error: fault ?? null,
        errors: counts.error,
        spending,
        notices: [
          ...(settings.judge.model === OFFLINE ? [OFFLINE_NOTICE] : []),
          ...session.notices(),
        ],
      },
    };
  }).finally(endAnnouncement);
}

/** Gets every row's output first, as a test of one row may borrow another's. */
async function testRows<Result>(
  session: Session,
  entries: DatasetEntry[],
  testRow: TestRow<Result>,
  progress?: ProgressMeter,
): Promise<{
  results: Result[];
  leftOut: LeftOutRow[];
  counts: Record<RowStatus, number>;
  spending: Spending;
}> {
  let spending = NO_SPENDING;
  const counts = { error: 0, skipped: 0, scored: 0, "not-applicable": 0 };
  function count({ exchanges, outcome }: { exchanges: Exchange[]; outcome?: Outcome }): void {
    spending = addSpending(spending, { exchanges });
    if (outcome) counts[outcome.status]++;
    if (outcome?.status === "error") progress?.advance(0, 1);
  }

  function inTurn<Item, Made>(
    stage: Progress["stage"] | undefined,
    items: Item[],
    make: (item: Item, index: number) => Promise<Made>,
  ): Promise<Made[]> {
    if (stage) progress?.begin(stage, items.length);
    return pLimit(session.calls.concurrency).map(items, async (item, index) => {
      const made = await make(item, index);
      if (stage && !session.cancellation.stopping.isSet) progress?.advance();
      return made;
    });
  }

  const gathered = await inTurn(session.generation && "outputs", entries, async (entry) => {
    const generated = await session.generate(entry);
    count(generated);
    const { content, outcome } = generated;
    const row = {
      id: entry.id,
      line: entry.line,
      input: excerpt(inputText(content), INPUT_LENGTH),
    };
    return outcome ? { ...row, outcome } : { ...row, content };
  });
  const rows = gathered.filter((row) => "content" in row);
  const ask = judgeAlone(session, count);
  const results = await inTurn("judge", rows, (row, index) => testRow(row, ask, { rows, index }));
  return { results, leftOut: gathered.filter((row) => "outcome" in row), counts, spending };
}

function judgeAlone(session: Session, onJudged: (judged: Judged) => void): AskJudge {
  let inOneOrder: Judging | undefined;
  return async (row, { oneOrder, repeat } = {}) => {
    const judging = oneOrder
      ? (inOneOrder ??= PAIR_MODE.prepare({ ...session.settings, bothOrders: false }))
      : session.judging;
    if (judging.questions(row, []).length === 0) {
      return { status: "not-applicable", reason: "The judge is asked nothing about this row." };
    }
    const judged = await session.judge(row, { checks: [], metrics: false, judging, repeat });
    onJudged(judged);
    return readingOf(judged.outcome);
  };
}

function byLine<Row extends { line: number }>(rows: Row[]): Row[] {
  return rows.toSorted((first, second) => first.line - second.line);
}
