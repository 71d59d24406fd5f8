import {
  type DatasetEntry,
  inputText,
  type RowContent,
  type RowPlace,
} from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { fits } from "../../core/judging/fit";
import { type Model, NO_JUDGE } from "../../core/models/model";
import type { ReplyCache } from "../../core/models/reply-cache";
import { MODES } from "../../core/modes/modes";
import { hintsIn } from "../../core/suite/hints";
import { generationFor } from "../../core/targets/generation";
import { isRepeatable } from "../../core/targets/variant";
import { excerpt } from "../../core/text";
import type { SampleRow } from "../../core/trust/diagnostics/alterations";
import type { DiagnosticRow } from "../../core/trust/diagnostics/diagnostic";
import { Foresight } from "../../engine/foresight";
import type { Questioner } from "../../engine/judge-alone";
import { FileCache } from "../../store/file-cache";
import { TargetTally } from "../estimate-target";
import { plannedEntries, type RunPlan } from "../plan/plan";
import { type Estimate, estimateOf, sumOfEstimates } from "../run/estimate";
import { requirePrices } from "../run/session";
import type { ConnectedRun } from "../variants";
import { teamOf, withTeamReplies } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";

const INPUT_LENGTH = 120;

/** What is tried: a plan from `planRuns`, with its models from `connectRun`. */
export interface DiagnosticRequest extends ConnectedRun {
  workspace: Workspace;
}

export interface DiagnosticSetting {
  plan: RunPlan;
  workspace: Workspace;
  /** Without its fallbacks, whose verdicts would say nothing of it. */
  judge: Model;
  target: Model | undefined;
  entries: DatasetEntry[];
  /** Whether the reply cache is read and written. */
  cached: boolean;
}

export interface DiagnosticPlan extends DiagnosticSetting {
  /** Undefined where no model is paid for. */
  estimate: Estimate | undefined;
}

/** Reads `rows`, in that order. Throws a `UserError` if there is no judge to try. */
export async function settleDiagnostic(
  { plan, workspace, models: [judge], target }: DiagnosticRequest,
  rows: RowPlace[],
  cached: boolean,
): Promise<DiagnosticSetting> {
  if (!judge || plan.settings.judge.model === NO_JUDGE) {
    throw new UserError(
      `${plan.source.name} is scored without a judge, so there is none to test. Name one, as in judge: openai:gpt-5-mini.`,
    );
  }
  requirePrices(plan.calls, target ? [judge, target] : [judge]);
  const found = new Map<string, DatasetEntry | undefined>(rows.map(({ id }) => [id, undefined]));
  for await (const entry of plannedEntries(plan)) {
    if (found.has(entry.id)) found.set(entry.id, entry);
  }
  const entries = [...found.values()].filter((entry) => entry !== undefined);
  if (entries.length < rows.length) {
    throw new UserError(`${plan.source.name} changed while it was read. Try again.`);
  }
  return { plan, workspace, judge, target, entries, cached };
}

export function diagnosticRowOf({ id, line }: RowPlace, content: RowContent): DiagnosticRow {
  return { id, line, input: excerpt(inputText(content), INPUT_LENGTH) };
}

/** Goes through a diagnostic's work with a judge that only counts what `replies` lacks. */
export function estimateDiagnostic(
  ...[setting, ...rest]: Parameters<typeof countCalls>
): Promise<Estimate | undefined> {
  return withTeamReplies(setting.workspace, () => countCalls(setting, ...rest));
}

async function countCalls(
  { plan, workspace, judge, target, entries, cached }: DiagnosticSetting,
  replies: ReplyCache,
  work: (sampleRows: SampleRow[], questioner: Questioner) => Promise<void>,
): Promise<Estimate | undefined> {
  if (!judge.paid && !target?.paid) return undefined;
  const { settings, subject, calls } = plan;
  const outputs =
    cached && isRepeatable(subject) ? new FileCache(workspace.store, teamOf(workspace)) : undefined;
  const generation = subject && generationFor(subject, subject.template, settings);
  const ofTarget = target && generation && new TargetTally(generation, target, outputs);
  const sampleRows = entries.flatMap((entry) => {
    if (entry.kind === "broken") return [];
    const content = (ofTarget ? ofTarget.add(entry) : entry)?.content;
    const fit = content && fits(content, MODES[settings.mode], hintsIn(settings));
    return fit ? { ...diagnosticRowOf(entry, content), content } : [];
  });
  outputs?.close();

  const ofJudge = new Foresight(settings, judge, replies);
  await work(sampleRows, ofJudge);
  return sumOfEstimates([
    ...estimateOf(target, ofTarget, calls),
    ...estimateOf(judge, ofJudge, calls),
  ]);
}
