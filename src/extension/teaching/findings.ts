import { existsSync, readFileSync } from "node:fs";
import type * as vscode from "vscode";
import { type AlignPlan, labelsPathFor } from "../../app";
import { digest } from "../../core/hash";
import type { HistoryLine } from "../../core/runs/line";
import type { AlignmentReport } from "../../core/trust/alignment/report";
import type { JudgeEditReport } from "../../core/trust/calibration/judge-edit";
import type { SuiteLink } from "../datasets/suite-link";
import { rememberedJudge } from "../settings";

/** How the last teaching of a dataset's judge ended. */
export interface Lesson {
  /** Whose outputs were labelled. */
  line: HistoryLine;
  report: AlignmentReport;
  place: Pick<AlignPlan, "suitePath" | "guidelinesPath">;
}

/** How the last save of one of its judge's files did on the labels. */
export interface JudgeEdit {
  file: string;
  report: JudgeEditReport;
}

const PARTS = {
  judge: "The judge or its suite has",
  labels: "The labels have",
  rows: "The rows have",
};

/** A digest of each thing that a finding about the judge rests on. The rows may not have been read yet. */
export type Basis = Record<keyof typeof PARTS, string | undefined>;

export function basisOf(
  uri: vscode.Uri,
  { suite, isBroken }: Pick<SuiteLink, "suite" | "isBroken">,
  rows: string | undefined,
): Basis {
  const labels = labelsPathFor(uri.fsPath);
  return {
    judge: digest(JSON.stringify([suite, isBroken, suite?.judge ?? rememberedJudge()])),
    labels: digest(existsSync(labels) ? readFileSync(labels, "utf8") : ""),
    rows,
  };
}

/** What was last found of one dataset's judge. It outlasts the window, and knows when it is stale. */
export class Finding<Value> {
  constructor(
    private readonly state: vscode.Memento,
    /** It names the version of the value's shape. */
    private readonly key: string,
    private readonly owner: { basis(): Basis; changed(): void },
  ) {}

  get(): { value: Value; stale: string | undefined } | undefined {
    const kept = this.state.get<{ value: Value; basis: Basis }>(this.key);
    if (!kept) return undefined;
    const now = this.owner.basis();
    const parts = Object.keys(PARTS) as (keyof Basis)[];
    const changed = parts.find((part) => now[part] !== undefined && now[part] !== kept.basis[part]);
    return { value: kept.value, stale: changed && `${PARTS[changed]} changed since.` };
  }

  /** `basis` is from before the work began, as the user may have gone on editing meanwhile. */
  async set(value: Value, basis: Basis): Promise<void> {
    await this.state.update(this.key, { value, basis });
    this.owner.changed();
  }

  async clear(): Promise<void> {
    await this.state.update(this.key, undefined);
    this.owner.changed();
  }
}
