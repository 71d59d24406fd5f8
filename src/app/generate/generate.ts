// Has the writer draft test cases for a prompt. It writes no journal, and no file of the author's.
import {
  type Batch,
  BATCH_ROWS,
  batchesFor,
  batchRequest,
  firstBatches,
  rowsFormat,
  salvagedRows,
  shareOut,
} from "../../core/generate/batches";
import { GENERATION_FORMAT, type GenerationReport } from "../../core/generate/report";
import { RowPool } from "../../core/generate/row-pool";
import {
  type Analysis,
  ANALYSIS_FORMAT,
  analysisRequest,
  LARGEST_ANALYSIS,
  readAnalysis,
} from "../../core/generate/rules";
import { DEFAULT_MODE } from "../../core/modes/modes";
import type { Answer } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import type { RowError } from "../../core/runs/verdict";
import { formatCount, plural } from "../../core/runs/wording";
import { resolveSettings } from "../../core/suite/resolve";
import type { Session } from "../../engine/session";
import { connectWriter } from "../models/connect-models";
import type { PlanRequest } from "../plan/plan";
import { dryRun } from "../run/estimate";
import { execute } from "../run/execution";
import type { ProgressMeter } from "../run/progress";
import type { ConnectedPlan } from "../run/session";
import type { Task } from "../run/task";
import { type GeneratePlan, type GenerateRequest, planGenerate } from "./generate-plan";
import { requireSavable } from "./generated-files";

const NO_ANALYSIS: Analysis = { purpose: "", language: "", rules: [], kinds: [] };

export async function prepareGenerate(
  request: GenerateRequest & Pick<PlanRequest, "judgePrice">,
): Promise<Task<GeneratePlan, GenerationReport>> {
  const plan = await planGenerate(request);
  await requireSavable(plan, request.readText);
  const writer = await connectWriter(request, request.connection);
  const { calls } = resolveSettings(request, DEFAULT_MODE);
  if (request.judgePrice) calls.prices[writer.name] = request.judgePrice;
  // Nothing is judged, so the suite's way of judging has no part in the session.
  const { settings } = resolveSettings({}, DEFAULT_MODE);
  const connected: ConnectedPlan = {
    plan: { settings, calls, subject: undefined },
    models: { judges: [], writer },
  };
  return {
    plan,
    estimate: () => dryRun(connected, request, (session) => new Drafting(plan, session).run()),
    start: (options) =>
      execute(request, options, async (execution) => {
        const drafting = new Drafting(plan, execution.openSession(connected), execution.progress);
        await drafting.run();
        return drafting.report(execution.isCancelled);
      }),
  };
}

class Drafting {
  private analysis = NO_ANALYSIS;
  private readonly pool: RowPool;
  private readonly answers: Answer[] = [];
  private readonly errors: RowError[] = [];
  private requests = 0;
  private isHalted = false;

  constructor(
    private readonly plan: GeneratePlan,
    private readonly session: Session,
    private readonly progress?: ProgressMeter,
  ) {
    const { prompt, columns, existing, isTable } = plan;
    this.pool = new RowPool({
      template: prompt.template,
      shapes: columns.shapes,
      existing,
      isTable,
    });
  }

  async run(): Promise<void> {
    const { rows, aim, suite } = this.plan;
    this.progress?.begin("judge", rows);
    if ((!aim || suite) && !(await this.analyse())) return;
    const first = aim
      ? shareOut(
          Array.from({ length: batchesFor(rows) }, () => aim),
          rows,
        )
      : firstBatches(this.analysis, rows);
    await this.write(first);

    // Topping up at most doubles the calls. A writer that has nothing new is asked no further.
    for (let spare = batchesFor(rows) + 1; spare > 0 && this.missing > 0 && !this.isHalted;) {
      const count = Math.min(spare, batchesFor(this.missing));
      const neediest = first.toSorted(
        (one, other) => this.filled(one, first) - this.filled(other, first),
      );
      const before = this.missing;
      await this.write(neediest.slice(0, count).map((one) => ({ ...one, rows: BATCH_ROWS })));
      spare -= count;
      if (this.missing === before && !this.session.isDryRun) break;
    }
  }

  report(isCancelled: boolean): GenerationReport {
    const { plan, pool, analysis, session, errors } = this;
    const noRows = pool.rows.length === 0 && !isCancelled ? errors[0] : undefined;
    const error = session.cancellation.fault ?? noRows ?? null;
    const unfinished = error ? "stopped" : "cancelled";
    const state = error || isCancelled ? unfinished : "complete";
    return {
      format: GENERATION_FORMAT,
      state,
      error,
      writer: plan.writer,
      wanted: plan.rows,
      purpose: analysis.purpose,
      rules: plan.suite ? analysis.rules : [],
      kinds: analysis.kinds,
      rows: pool.rows,
      dropped: pool.dropped,
      spending: addSpending(NO_SPENDING, { exchanges: [{ answers: this.answers }] }),
      notices: [
        ...plan.notices,
        ...(state === "complete" ? this.shortfalls() : []),
        ...session.notices(),
      ],
    };
  }

  private get missing(): number {
    return this.plan.rows - this.pool.rows.length;
  }

  /** How much of its share a batch's aim has. */
  private filled({ aim: { tag } }: Batch, all: Batch[]): number {
    const due = all.reduce((sum, { aim, rows }) => sum + (aim.tag === tag ? rows : 0), 0);
    return this.pool.rows.filter(({ tags }) => tags.includes(tag)).length / due;
  }

  private async analyse(): Promise<boolean> {
    const { promptText } = this.plan;
    const asked = await this.session.ask("writer", analysisRequest(promptText), ANALYSIS_FORMAT);
    const { result } = asked;
    this.answers.push(asked.answer);
    if (result.kind === "error") this.errors.push(result.error);
    if (result.kind === "reply") this.analysis = readAnalysis(result.reply, promptText);
    if (result.kind === "counted") this.analysis = LARGEST_ANALYSIS;
    return this.analysis !== NO_ANALYSIS;
  }

  /** Replies are taken in the order of their requests, so the same replies give the same rows. */
  private async write(batches: Batch[]): Promise<void> {
    const replies = batches.map((batch) => this.ask(batch));
    const surplus: [row: unknown, tag: string][] = [];
    for (const [at, { aim, rows }] of batches.entries()) {
      let kept = 0;
      for (const row of (await replies[at]) ?? []) {
        if (kept >= rows) surplus.push([row, aim.tag]);
        else kept += Number(this.offer(row, aim.tag));
      }
    }
    for (const [row, tag] of surplus) this.offer(row, tag);
  }

  private offer(row: unknown, tag: string): boolean {
    const isKept = this.missing > 0 && this.pool.offer(row, tag);
    if (isKept) this.progress?.advance();
    return isKept;
  }

  private async ask(batch: Batch): Promise<unknown[]> {
    const { promptText: prompt, columns, seed, existing } = this.plan;
    const { shapes } = columns;
    const own = this.pool.rows.filter(({ tags }) => tags.includes(batch.aim.tag));
    const known = [...existing, ...own].map(({ values }) => values);
    const { language } = this.analysis;
    const context = { prompt, language, shapes, seed, known, number: this.requests++ };
    const request = batchRequest(batch, context);
    const { result, answer } = await this.session.ask("writer", request, rowsFormat(shapes));
    this.answers.push(answer);
    if (result.kind === "reply") return result.reply;
    if (result.kind === "error") this.errors.push(result.error);
    this.isHalted ||= result.kind === "halted";
    return answer.attempts.flatMap(({ reply }) => salvagedRows(reply ?? ""));
  }

  private shortfalls(): string[] {
    const { plan, pool, errors, analysis } = this;
    const notices: string[] = [];
    if (errors[0])
      notices.push(
        `${plural(errors.length, "request")} to the writer failed. ${errors[0].message}`,
      );
    if (this.missing > 0) {
      notices.push(
        `The writer gave ${formatCount(pool.rows.length)} of the ${plural(plan.rows, "row")} that were asked for. A stronger writer may give more.`,
      );
    }
    if (plan.suite && analysis.rules.length === 0)
      notices.push("The writer found no rule in the prompt, so the suite has the usual criteria.");
    return notices;
  }
}
