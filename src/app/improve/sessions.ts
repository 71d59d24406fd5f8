// The models, as the search and the proof use them: a session for each prompt, and one budget.
import { byMeasure, fits, proofCost, times, without } from "../../core/improve/allowance";
import type { Candidate } from "../../core/improve/pool";
import { type Edit, EDIT_FORMAT } from "../../core/improve/reflection";
import type { SearchModels } from "../../core/improve/search";
import type { ModelRequest } from "../../core/models/model";
import type { JudgedRow, RowRecord } from "../../core/runs/run";
import { addSpending, NO_SPENDING } from "../../core/runs/spending";
import type { RowError } from "../../core/runs/verdict";
import { type Amounts, NOTHING, plus } from "../../core/spending/amounts";
import { totalTokens } from "../../core/spending/cost";
import type { CallSettings } from "../../core/suite/settings";
import { OUTAGES } from "../../engine/calls/failure-streak";
import { evaluateRow } from "../../engine/evaluate-rows";
import type { Session } from "../../engine/session";
import type { LoadedVariant } from "../plan/variants";
import type { ProgressMeter } from "../run/progress";
import type { ConnectedPlan } from "../run/session";
import type { ConnectedImprovement } from "./plan";

type Spent = Pick<JudgedRow, "exchanges" | "embedding">;

/** Where the sessions come from: a task under way, or a dry run. */
export interface SessionSource {
  openSession(connected: ConnectedPlan): Session;
  /** Asked after each batch of calls. */
  readonly isCancelled: boolean;
  progress?: ProgressMeter;
}

/** The planned cost of a row weighs as much as this many rows that were seen. */
const WEIGHT_OF_THE_PLAN = 4;
const FEWEST_OF_AN_OUTAGE = 3;

export class CandidateSessions implements SearchModels {
  spending = NO_SPENDING;
  /** The first fault that stopped a session since the last stage began. */
  fault: RowError | undefined;
  /** The first error of a row in the search. */
  rowError: RowError | undefined;
  readonly notices = new Set<string>();
  onSpent: (() => void) | undefined;
  private readonly open = new Map<Candidate | "writer", Session>();
  /** The sessions read their limits from here at each call, so the proof's part can grow. */
  private readonly limits: CallSettings;
  /** What the replies took, cached or not and without retries, so that a replay decides alike. */
  private used = NOTHING;
  private readonly usedBy = new Map<Candidate, { rows: number; amounts: Amounts }>();
  private readonly bought = { answers: 0, calls: 0 };
  private isProving = false;
  private rowsInOutage = 0;

  constructor(
    private readonly improvement: ConnectedImprovement,
    private readonly source: SessionSource,
  ) {
    this.limits = { ...improvement.plan.run.calls };
    this.setLimits();
  }

  get calls(): number {
    return this.spending.calls;
  }

  readonly judge = async (candidate: Candidate, ids: string[]): Promise<boolean> => {
    const { rows } = this.improvement;
    const due = ids.flatMap((id) => (candidate.results.has(id) ? [] : (rows.get(id) ?? [])));
    if (due.length === 0) return true;
    const session = await this.sessionOf(candidate);
    const { progress } = this.source;
    const judged = due.map(async (row, index) => {
      const record = await evaluateRow(session, row, index);
      const { status } = record.outcome;
      if (this.isProving && status === "skipped") progress?.skip();
      else if (this.isProving) progress?.advance(1, Number(status === "error"));
      this.spend(record);
      return record;
    });
    // Even if one throws, the others' calls must end before their session is closed.
    await Promise.allSettled(judged);
    const records = await Promise.all(judged);
    if (!this.isProving) this.noteErrors(records, session);
    for (const record of records) {
      if (record.outcome.status === "skipped") continue;
      candidate.results.set(record.id, record);
      const { rows: count = 0, amounts = NOTHING } = this.usedBy.get(candidate) ?? {};
      this.usedBy.set(candidate, { rows: count + 1, amounts: plus(amounts, this.use(record)) });
    }
    return this.goesOn(session) && due.every(({ id }) => candidate.results.has(id));
  };

  async write(request: ModelRequest): Promise<Edit | { error: RowError } | undefined> {
    const session = await this.sessionOf("writer");
    const { result, answer } = await session.ask("writer", request, EDIT_FORMAT);
    const spent = { exchanges: [{ answers: [answer] }] };
    this.spend(spent);
    this.use(spent);
    if (!this.goesOn(session)) return undefined;
    if (result.kind === "error") this.notices.add(result.error.message);
    if (result.kind === "reply") return result.reply;
    return result.kind === "error" ? result : undefined;
  }

  canAfford(rows: number, edits: number): boolean {
    const { plan, costs, sizes } = this.improvement;
    const row = this.rowCost();
    const more = plus(times(row, rows), times(costs.edit, edits));
    return fits(plus(plus(this.used, more), proofCost(row, sizes.test)), plan.budget);
  }

  release(user: Candidate | "writer"): void {
    const session = this.open.get(user);
    for (const notice of session?.notices() ?? []) this.notices.add(notice);
    session?.close();
    this.open.delete(user);
  }

  close(): void {
    for (const user of [...this.open.keys()]) this.release(user);
  }

  /** From now on the whole budget may be spent. */
  beginProof(): void {
    this.close();
    this.isProving = true;
    this.fault = undefined;
    this.setLimits();
  }

  private async sessionOf(user: Candidate | "writer"): Promise<Session> {
    const known = this.open.get(user);
    if (known) return known;
    const { plan, models, variantWith } = this.improvement;
    const subject: LoadedVariant | undefined =
      user === "writer" ? undefined : await variantWith(user.text);
    const session = this.source.openSession({
      plan: { settings: plan.run.settings, calls: this.limits, subject },
      models: subject ? models : { judges: [], writer: models.writer },
    });
    this.open.set(user, session);
    return session;
  }

  /** A model that is down must not pass for a run of edits that do not help. */
  private noteErrors(records: RowRecord[], { cancellation }: Session): void {
    const errors = records.flatMap(({ outcome }) =>
      outcome.status === "error" ? outcome.error : [],
    );
    const outages = errors.filter(({ code }) =>
      OUTAGES.has(code.replace(/^(target|simulator)-/, "")),
    );
    this.rowsInOutage = outages.length === records.length ? this.rowsInOutage + outages.length : 0;
    if (this.rowsInOutage >= FEWEST_OF_AN_OUTAGE) cancellation.stop(outages[0]);
    this.rowError ??= errors[0];
  }

  private goesOn({ cancellation }: Session): boolean {
    this.fault ??= cancellation.fault;
    this.setLimits();
    return !cancellation.stopping.isSet && !this.source.isCancelled;
  }

  private spend(spent: Spent): void {
    this.spending = addSpending(this.spending, spent);
    for (const { cached, attempts } of spent.exchanges.flatMap(({ answers }) => answers)) {
      if (cached || attempts.length === 0) continue;
      this.bought.answers++;
      this.bought.calls += attempts.length;
    }
    this.onSpent?.();
  }

  private use({ exchanges }: Spent): Amounts {
    const amounts = exchanges
      .flatMap(({ answers }) => answers.flatMap(({ attempts }) => attempts.at(-1) ?? []))
      .map(({ usage, cost = 0 }) => ({ calls: 1, tokens: usage ? totalTokens(usage) : 0, cost }))
      .reduce(plus, NOTHING);
    this.used = plus(this.used, amounts);
    return amounts;
  }

  /** Under the dearest prompt so far. A row that fails a check skips the judge, and a better prompt's will not. */
  private rowCost(): Amounts {
    const planned = this.improvement.costs.row;
    const means = Array.from(this.usedBy.values(), ({ rows, amounts }) =>
      times(plus(amounts, times(planned, WEIGHT_OF_THE_PLAN)), 1 / (rows + WEIGHT_OF_THE_PLAN)),
    );
    return byMeasure((measure) =>
      Math.max(planned[measure], ...means.map((mean) => mean[measure])),
    );
  }

  private setLimits(): void {
    const { plan, sizes, paid } = this.improvement;
    const { answers, calls } = this.bought;
    const row = times(this.rowCost(), answers > 0 ? calls / answers : 1);
    const reserve = this.isProving ? NOTHING : proofCost(row, sizes.test);
    this.limits.budget = without(plan.budget, reserve);
    this.limits.dailyBudget = without(plan.run.calls.dailyBudget, paid.row ? reserve : NOTHING);
  }
}
