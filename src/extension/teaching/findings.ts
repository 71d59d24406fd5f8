import { existsSync, readFileSync } from "node:fs";
import type * as vscode from "vscode";
import { type AlignPlan, labelsPathFor } from "../../app";
import { digest } from "../../core/hash";
import { type HistoryLine, isSameLine } from "../../core/runs/line";
import type { Suite } from "../../core/suite/schema";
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
  /** The dataset has been renamed since, so its suite and guidelines may have other names too. */
  moved?: true;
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

/** These say how work is done or filed, and change no verdict. */
const IDLE_KEYS: readonly string[] = [
  "version",
  "dataset",
  "experiment",
  "writer",
  "gate",
  "budget",
  "dailyBudget",
  "concurrency",
  "retries",
  "timeoutSeconds",
  "requestsPerMinute",
  "tokensPerMinute",
] satisfies (keyof Suite)[];

export function basisOf(
  uri: vscode.Uri,
  { suite, isBroken }: Pick<SuiteLink, "suite" | "isBroken">,
  rows: string | undefined,
): Basis {
  const labels = labelsPathFor(uri.fsPath);
  const keys = Object.entries(suite ?? {}).filter(([key]) => !IDLE_KEYS.includes(key));
  return {
    judge: digest(JSON.stringify([keys, isBroken, suite?.judge ?? rememberedJudge()])),
    labels: digest(existsSync(labels) ? readFileSync(labels, "utf8") : ""),
    rows,
  };
}

/** A finding belongs to one dataset, whatever that was called when it was made. */
export function isOfRun(line: HistoryLine, header: HistoryLine): boolean {
  return isSameLine({ ...line, dataset: header.dataset }, header);
}

/** The suite may be renamed with the dataset, and a line without one matches any. */
export function afterRename<Value extends { line: HistoryLine }>(value: Value): Value {
  return { ...value, line: { ...value.line, suite: undefined } };
}

export interface Found<Value> {
  value: Value;
  /** What has changed since. */
  stale: string | undefined;
}

/** What was last found of one dataset's judge. It outlasts the window, and knows when it is stale. */
export class Finding<Value> {
  constructor(
    private readonly state: vscode.Memento,
    /** It names the version of the value's shape. */
    private readonly key: string,
    private readonly owner: { basis(): Basis; changed(): void },
  ) {}

  get(): Found<Value> | undefined {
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

  /** Takes what was found under the dataset's former name. */
  async takeOver(former: Finding<Value>, moved = (value: Value): Value => value): Promise<void> {
    const kept = former.state.get<{ value: Value; basis: Basis }>(former.key);
    if (!kept) return;
    await former.state.update(former.key, undefined);
    await this.set(moved(kept.value), kept.basis);
  }

  async clear(): Promise<void> {
    await this.state.update(this.key, undefined);
    this.owner.changed();
  }
}
