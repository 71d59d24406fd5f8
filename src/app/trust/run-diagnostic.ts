import pLimit from "p-limit";
import { OFFLINE } from "../../core/models/model";
import type { ReplyCache } from "../../core/models/reply-cache";
import type { Exchange } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import { OFFLINE_NOTICE } from "../../core/runs/wording";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/variant";
import type { SampleRow } from "../../core/trust/diagnostics/alterations";
import {
  DIAGNOSTIC_FORMAT,
  type DiagnosticProgress,
  type DiagnosticReport,
} from "../../core/trust/diagnostics/diagnostic";
import { Caller } from "../../engine/calls/caller";
import { FallbackChain } from "../../engine/calls/fallback-chain";
import { JudgeAlone, type Questioner } from "../../engine/judge-alone";
import { blameTarget, Generator } from "../../engine/rows/generate";
import { announceDiagnostic } from "../../store/diagnostic-files";
import { FileCache } from "../../store/file-cache";
import { openRunContext } from "../run/session";
import { teamOf } from "../workspace/team";
import type { DiagnosticSetting } from "./diagnostic-plan";
import { gatherRow } from "./gather-row";
import { basisOf } from "./stored-diagnostics";

export interface DiagnosticOptions {
  signal?: AbortSignal;
  onProgress?: (progress: DiagnosticProgress) => void;
}

/** What a diagnostic does with the row at `index`. */
type TryRow<Result> = (
  sampleRow: SampleRow,
  questioner: Questioner,
  among: { sampleRows: SampleRow[]; index: number },
) => Promise<Result>;

interface Conducted<Result> {
  facts: Omit<DiagnosticReport, "kind">;
  /** In file order. */
  results: Result[];
}

/** Gets the outputs, then tries each row. It writes no journal, so no history ever sees it. */
export async function runDiagnostic<Result extends { line: number }>(
  { plan, workspace, judge, target, entries, cached }: DiagnosticSetting,
  replies: ReplyCache,
  { signal, onProgress }: DiagnosticOptions,
  tryRow: TryRow<Result>,
): Promise<Conducted<Result>> {
  const { settings, calls, subject } = plan;
  const started = Date.now();
  const endAnnouncement = announceDiagnostic(workspace.store);
  const context = openRunContext(calls, { workspace, signal });
  const { cancellation } = context;
  const chain = new FallbackChain([judge], context);
  const targetChain = new FallbackChain(target ? [target] : [], context, blameTarget);
  const outputs =
    cached && isRepeatable(subject) ? new FileCache(workspace.store, teamOf(workspace)) : undefined;
  const { concurrency } = calls;
  const caller = new Caller({ chain, concurrency, cancellation, cache: replies, fresh: false });
  const generation = subject && generationFor(subject, subject.template, settings);
  const ofTarget = caller.alongside({ chain: targetChain, cache: outputs, fresh: false });
  const generator = generation && new Generator(generation, ofTarget, cancellation);

  let spending = NO_SPENDING;
  const counts = { error: 0, skipped: 0, scored: 0, "not-applicable": 0 };
  function count(exchanges: Exchange[], status?: keyof typeof counts): void {
    spending = addSpending(spending, { exchanges });
    if (status) counts[status]++;
  }

  function inTurn<Item, Made>(
    stage: DiagnosticProgress["stage"] | undefined,
    items: Item[],
    make: (item: Item, index: number) => Promise<Made>,
  ): Promise<Made[]> {
    let done = 0;
    const tell = (): void =>
      stage && onProgress?.({ stage, done, total: items.length, errors: counts.error });
    tell();
    return pLimit(concurrency).map(items, async (item, index) => {
      const made = await make(item, index);
      if (!cancellation.stopping.isSet) done++;
      tell();
      return made;
    });
  }

  try {
    const gathered = await inTurn(generator && "outputs", entries, async (entry) => {
      const { row, exchanges } = await gatherRow(entry, generator, settings);
      count(exchanges, "outcome" in row ? row.outcome.status : undefined);
      return row;
    });
    const sampleRows = gathered.filter((row) => "content" in row);
    const questioner = new JudgeAlone(settings, caller, cancellation, count);
    const results = await inTurn("judging", sampleRows, (sampleRow, index) =>
      tryRow(sampleRow, questioner, { sampleRows, index }),
    );
    const unfinished = counts.skipped > 0 ? "cancelled" : "complete";
    const facts: Conducted<Result>["facts"] = {
      format: DIAGNOSTIC_FORMAT,
      ...basisOf(plan, workspace),
      startedAt: new Date(started).toISOString(),
      durationMs: Date.now() - started,
      judge: settings.judge.model,
      mode: settings.mode,
      scale: settings.scale,
      planned: entries.length,
      leftOut: inFileOrder(gathered.filter((row) => "outcome" in row)),
      state: cancellation.fault ? "stopped" : unfinished,
      error: cancellation.fault ?? null,
      errors: counts.error,
      spending,
      notices: [
        ...(settings.judge.model === OFFLINE ? [OFFLINE_NOTICE] : []),
        ...(generation?.notices ?? []),
        ...targetChain.notices(),
        ...chain.notices(),
      ],
    };
    return { facts, results: inFileOrder(results) };
  } finally {
    for (const part of [chain, targetChain, context, outputs]) part?.close();
    endAnnouncement();
  }
}

function inFileOrder<Row extends { line: number }>(rows: Row[]): Row[] {
  return rows.toSorted((first, second) => first.line - second.line);
}
