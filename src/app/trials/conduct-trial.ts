import pLimit from "p-limit";
import { OFFLINE } from "../../core/models/model";
import type { ReplyCache } from "../../core/models/reply-cache";
import type { Exchange } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import { OFFLINE_NOTICE } from "../../core/runs/wording";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/subject";
import type { Specimen } from "../../core/trials/alterations";
import { TRIAL_FORMAT, type TrialProgress, type TrialReport } from "../../core/trials/trial";
import { Caller } from "../../engine/caller";
import { blameTarget, Generator } from "../../engine/generator";
import { JudgeAlone, type Questioner } from "../../engine/judge-alone";
import { JudgeChain } from "../../engine/judge-chain";
import { FileCache } from "../../store/file-cache";
import { announceTrial } from "../../store/trial-files";
import { openRunContext } from "../run-context";
import { teamOf } from "../team";
import { gatherRow } from "./gather-row";
import { basisOf } from "./stored-trials";
import type { TrialSetting } from "./trial-plan";

export interface TrialOptions {
  signal?: AbortSignal;
  onProgress?: (progress: TrialProgress) => void;
}

/** What a trial does with the row at `index`. */
type TryRow<Result> = (
  specimen: Specimen,
  questioner: Questioner,
  among: { specimens: Specimen[]; index: number },
) => Promise<Result>;

interface Conducted<Result> {
  facts: Omit<TrialReport, "kind">;
  /** In file order. */
  results: Result[];
}

/** Gets the outputs, then tries each row. It writes no journal, so no history ever sees it. */
export async function conductTrial<Result extends { line: number }>(
  { plan, workspace, judge, target, entries, cached }: TrialSetting,
  replies: ReplyCache,
  { signal, onProgress }: TrialOptions,
  tryRow: TryRow<Result>,
): Promise<Conducted<Result>> {
  const { settings, calls, subject } = plan;
  const started = Date.now();
  const endAnnouncement = announceTrial(workspace.store);
  const context = openRunContext(calls, { workspace, signal });
  const { halt } = context;
  const chain = new JudgeChain([judge], context);
  const targetChain = new JudgeChain(target ? [target] : [], context, blameTarget);
  const outputs =
    cached && isRepeatable(subject) ? new FileCache(workspace.store, teamOf(workspace)) : undefined;
  const { concurrency } = calls;
  const caller = new Caller({ chain, concurrency, halt, cache: replies, fresh: false });
  const generation = subject && generationFor(subject, subject.template, settings);
  const ofTarget = caller.alongside({ chain: targetChain, cache: outputs, fresh: false });
  const generator = generation && new Generator(generation, ofTarget, halt);

  let spending = NO_SPENDING;
  const counts = { error: 0, skipped: 0, scored: 0, "not-applicable": 0 };
  function count(exchanges: Exchange[], status?: keyof typeof counts): void {
    spending = addSpending(spending, { exchanges });
    if (status) counts[status]++;
  }

  function inTurn<Item, Made>(
    stage: TrialProgress["stage"] | undefined,
    items: Item[],
    make: (item: Item, index: number) => Promise<Made>,
  ): Promise<Made[]> {
    let done = 0;
    const tell = (): void =>
      stage && onProgress?.({ stage, done, total: items.length, errors: counts.error });
    tell();
    return pLimit(concurrency).map(items, async (item, index) => {
      const made = await make(item, index);
      if (!halt.stopping.isSet) done++;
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
    const specimens = gathered.filter((row) => "content" in row);
    const questioner = new JudgeAlone(settings, caller, halt, count);
    const results = await inTurn("judging", specimens, (specimen, index) =>
      tryRow(specimen, questioner, { specimens, index }),
    );
    const unfinished = counts.skipped > 0 ? "cancelled" : "complete";
    const facts: Conducted<Result>["facts"] = {
      format: TRIAL_FORMAT,
      ...basisOf(plan, workspace),
      startedAt: new Date(started).toISOString(),
      durationMs: Date.now() - started,
      judge: settings.judge.model,
      mode: settings.mode,
      scale: settings.scale,
      planned: entries.length,
      leftOut: inFileOrder(gathered.filter((row) => "outcome" in row)),
      state: halt.fault ? "stopped" : unfinished,
      error: halt.fault ?? null,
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
