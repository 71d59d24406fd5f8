// The search for a better prompt. It knows training and validation rows, and never a test row.

import type { ModelRequest } from "../models/model";
import type { RowRecord } from "../runs/run";
import type { RowError } from "../runs/verdict";
import { seededRandom } from "../stats/random";
import type { JudgingSettings } from "../suite/settings";
import { MOST_EDITS } from "./allowance";
import { type Candidate, Pool, ROUNDING, totalOf } from "./pool";
import { type Edit, type FailedCase, MOST_CASES, reflectionRequest } from "./reflection";
import type { EditGuard } from "./refusals";
import type { CandidateReport, Fate, ImproveStage, SearchEnd } from "./report";
import { type Finding, findFailures, type Judge, screen, type Training, validate } from "./trials";

/** Each edit that brings no gain uses up patience, by about what it cost. A gain restores it. */
const PATIENCE = 10;
const WEAR: Record<Fate, number> = {
  refused: 1,
  "screened-out": 2,
  dropped: 2,
  kept: 3,
  unfinished: 0,
};
const WEAR_OF_AN_ERROR = 4;

export interface SearchSetup {
  /** The original's whole file. */
  text: string;
  guard: EditGuard;
  settings: JudgingSettings;
  seed: number;
  /** Both are in random order. */
  train: readonly string[];
  validation: readonly string[];
  focus: ReadonlySet<string>;
  caseOf(record: RowRecord): FailedCase;
}

/** The models, under the search's part of the budget. */
export interface SearchModels {
  judge: Judge;
  /** Undefined if the search must end. */
  write(request: ModelRequest): Promise<Edit | { error: RowError } | undefined>;
  /** Whether so many more rows and edits still leave enough for the proof. */
  canAfford(rows: number, edits: number): boolean;
  /** No more rows will be judged with it. */
  release(candidate: Candidate): void;
  readonly calls: number;
}

export type OnStep = (stage: ImproveStage, activity: string, trying?: Candidate) => void;

export class Search {
  readonly original: Candidate;
  readonly reports: CandidateReport[] = [];
  /** Why no edit could be tried at all. */
  error: RowError | undefined;
  private pool: Pool;
  private readonly training: Training;

  constructor(
    private readonly setup: SearchSetup,
    private readonly models: SearchModels,
    private readonly onStep: OnStep,
  ) {
    const { text, guard, train, focus } = setup;
    const { body } = guard;
    this.original = { number: 0, parent: undefined, reason: "", body, text, results: new Map() };
    this.pool = new Pool(this.original, []);
    this.training = { rows: train, focus, shown: new Map() };
  }

  get leader(): Candidate {
    return this.pool.leader;
  }

  /** Gives `halted` if the models would go no further. */
  async run(): Promise<Exclude<SearchEnd, "interrupted"> | "halted"> {
    if (!(await this.scoreOriginal())) return "halted";
    const { pool, models } = this;
    const random = seededRandom(this.setup.seed);
    const flawless = new Set<Candidate>();
    const bodies = new Map<string, number>();
    const rowsOfEdit = pool.rows.length + Math.min(MOST_CASES, this.setup.train.length);
    let worn = 0;
    let isWritten = false;
    let writerError: RowError | undefined;

    while (worn < PATIENCE && this.reports.length <= MOST_EDITS) {
      const { leader } = pool;
      const best = pool.meritOf(leader);
      if (best >= pool.rows.length - ROUNDING) return "nothing-fails";
      // The leader has the first turns. When those bring nothing, the rest of the front has some.
      const open = pool.members.filter((member) => !flawless.has(member));
      const parent = worn < PATIENCE / 2 ? leader : (pool.draw(open, random) ?? leader);
      if (flawless.has(leader)) return "nothing-fails";
      if (!models.canAfford(rowsOfEdit, 1)) return "budget";

      const number = this.reports.length;
      this.onStep("writing", `Looking for failures, for edit ${number}`);
      const failures = await findFailures(parent, this.training, models.judge, (rows) =>
        models.canAfford(rows + rowsOfEdit, 1),
      );
      if (failures === "halted") return failures;
      if (failures.length === 0) {
        flawless.add(parent);
        continue;
      }

      this.onStep("writing", `Writing edit ${number}`);
      const edit = await models.write(this.requestFor(parent, failures));
      if (!edit) return "halted";
      const results = new Map<string, RowRecord>();
      if ("error" in edit) {
        writerError = edit.error;
        this.note({ ...parent, number, parent, reason: "" }, "refused", "The writer gave no edit.");
        worn += WEAR_OF_AN_ERROR;
        continue;
      }
      isWritten = true;
      const child = { ...parent, number, parent, reason: edit.reason, results };
      const fate = await this.tryEdit(child, parent, edit.prompt, failures, bodies);
      if (fate === "unfinished") return "halted";
      worn = pool.meritOf(pool.leader) > best + ROUNDING ? 0 : worn + WEAR[fate];
    }
    if (!isWritten) this.error = writerError;
    return "no-more-gains";
  }

  private async scoreOriginal(): Promise<boolean> {
    const { original, setup } = this;
    this.onStep("original", "Scoring the original on the validation rows");
    if (!(await this.models.judge(original, [...setup.validation]))) return false;
    const outcomes = setup.validation.map((id) => original.results.get(id)?.outcome);
    const scored = setup.validation.filter((_, index) => outcomes[index]?.status === "scored");
    if (scored.length === 0) {
      const failed = outcomes.find((outcome) => outcome?.status === "error");
      const message = "No validation row has a score, so no edit could be told from another.";
      this.error = failed?.error ?? { code: "nothing-scored", message };
      return false;
    }
    this.pool = new Pool(original, scored);
    this.note(original, "kept");
    return true;
  }

  private requestFor(parent: Candidate, failures: string[]): ModelRequest {
    const { setup } = this;
    const cases = failures.flatMap((id) => parent.results.get(id) ?? []).map(setup.caseOf);
    // An edit of another prompt is listed too if it was refused, as the rules are the same for all.
    const tried = this.reports
      .filter((report) => report.parent === parent.number || report.fate === "refused")
      .map(({ number, reason, why = "It did not do better overall." }) => ({
        number,
        reason,
        why,
      }));
    const { longest } = setup.guard;
    return reflectionRequest({ body: parent.body, longest, cases, tried }, setup.settings);
  }

  /** `bodies` holds the number of each body that has been tried. */
  private async tryEdit(
    draft: Candidate,
    parent: Candidate,
    written: string,
    failures: string[],
    bodies: Map<string, number>,
  ): Promise<Fate> {
    const { models, pool, training } = this;
    const checked = await this.setup.guard.check(written);
    if ("refusal" in checked) return this.note(draft, "refused", checked.refusal.message);
    const twin = bodies.get(checked.body);
    const child = { ...draft, body: checked.body, text: checked.text };
    const { number } = child;
    const out = (finding: Finding, fate: Fate): Fate | undefined => {
      if (finding !== "halted" && finding.why === undefined) return undefined;
      models.release(child);
      for (const id of failures) training.shown.set(id, (training.shown.get(id) ?? 0) + 1);
      return finding === "halted"
        ? this.note(child, "unfinished", "The search ended while it was being tried.")
        : this.note(child, fate, finding.why);
    };
    if (twin !== undefined)
      return out({ why: `It is the same as edit ${twin}.` }, "refused") ?? "refused";
    bodies.set(child.body, number);

    this.onStep("screening", `Trying edit ${number} on training rows`, child);
    const screened = out(await screen(child, parent, failures, models.judge), "screened-out");
    if (screened) return screened;
    this.onStep("validating", `Trying edit ${number} on the validation rows`, child);
    const dropped = out(await validate(child, parent, pool.rows, models.judge), "dropped");
    if (dropped) return dropped;
    pool.members.push(child);
    return this.note(child, "kept");
  }

  private note(candidate: Candidate, fate: Fate, why?: string): Fate {
    const { number, parent, reason } = candidate;
    const { rows } = this.pool;
    this.reports.push({
      number,
      parent: parent?.number ?? null,
      reason,
      fate,
      ...(why && { why }),
      score: fate === "kept" ? totalOf(candidate, rows) / rows.length : null,
      calls: this.models.calls,
    });
    return fate;
  }
}
