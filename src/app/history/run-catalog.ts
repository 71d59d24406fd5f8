import { resolve } from "node:path";
import { UserError } from "../../core/errors";
import {
  findRun,
  isRelative,
  nameFault,
  type RunEntry,
  type RunFilter,
} from "../../core/runs/history";
import { type HistoryLine, targetNameOf } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import { hasFailed } from "../../core/runs/whole-run";
import { plural } from "../../core/runs/wording";
import { describePrompt, describeTarget, type PromptFile } from "../../core/targets/variant";
import { isBeingRejudged } from "../../store/journal-liveness";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { isOfLaterFormat } from "../../store/journal-reader";
import { removeRuns } from "../../store/remove-runs";
import { addMark, type Mark } from "../../store/run-marks";
import { storeSize, type StoreSize } from "../../store/store-space";
import { storedHeader } from "../../store/stored-headers";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { marksToPin, marksToUnpin } from "./pins";
import { planPrune, prune, type PruneOptions, type Pruning } from "./prune-runs";
import { type ListedRun, listRuns } from "./run-entries";

export type { PruneOptions, Pruning, StoreSize };

/**
 * A store's history. It keeps nothing in memory, so it sees what other processes write.
 * A `reference` is a run's id, a part of it that no other has, its name, `latest` or `pinned`.
 * What cannot be done throws a `UserError`.
 */
export class RunCatalog {
  private readonly store: string;

  constructor(private readonly workspace: Workspace) {
    this.store = workspace.store;
  }

  /** Newest first, without the saves that were superseded. */
  async list(filter: RunFilter = {}): Promise<RunEntry[]> {
    return (await this.all(filter)).flatMap(({ entry, superseded }) => (superseded ? [] : entry));
  }

  /** What the list leaves out, as a sentence. */
  leftOut(): string | undefined {
    const { store } = this;
    const later = listRunIds(store).filter((runId) =>
      isOfLaterFormat(journalPath(store, { runId })),
    );
    if (later.length === 0) return undefined;
    return `Left out: ${plural(later.length, "run")} written by a newer JudgeLens. Update JudgeLens to see the whole history.`;
  }

  /** `latest` and `pinned` are looked for within `scope`. */
  async resolve(reference: string, scope: RunFilter = {}): Promise<RunEntry> {
    const relative = isRelative(reference);
    const runs = (await this.all(relative ? scope : {})).map(({ entry }) => entry);
    const run = findRun(runs, reference);
    if (run) return run;
    const what = relative ? `${reference} run` : `run ${reference}`;
    const of = relative && scope.line ? ` of ${describeLine(scope.line)}` : "";
    const cure =
      reference === "pinned"
        ? "Pin one with judgelens runs pin"
        : "Use the id that ends a run's summary, or one that judgelens runs lists";
    const missing = `There is no ${what}${of} in ${this.workspace.place}. ${cure}, and add --store if it is kept elsewhere.`;
    throw new UserError([missing, this.leftOut() ?? []].flat().join(" "));
  }

  /** All that reproduces a run. */
  async header(reference: string): Promise<RunHeader> {
    const { runId } = await this.resolve(reference);
    const header = await storedHeader(this.store, runId);
    if (!header) throw new UserError(`Run ${runId} has just been deleted.`);
    return header;
  }

  /** The prompt as that run had it, with the absolute path of its file. */
  async prompt(reference: string): Promise<PromptFile> {
    const { runId, subject } = await this.header(reference);
    if (!subject?.prompt) throw new UserError(`Run ${runId} had no prompt file to restore.`);
    return { ...subject.prompt, path: resolve(this.workspace.root, subject.prompt.path) };
  }

  /** An empty name removes the one that it has. */
  async name(reference: string, wanted: string): Promise<RunEntry> {
    const name = wanted.trim();
    const fault = nameFault(name);
    if (fault) throw new UserError(fault);
    const run = await this.resolve(reference);
    const holder = (await this.list()).find((other) => other.name === name);
    if (holder && holder.runId !== run.runId) {
      throw new UserError(`Run ${holder.runId} is called "${name}". Choose another name.`);
    }
    await this.mark({ type: "name", runId: run.runId, name });
    return { ...run, name: name || undefined };
  }

  /** Makes it the base of its line of history, in place of any other. */
  async pin(reference: string): Promise<RunEntry> {
    const run = await this.resolve(reference);
    if (run.state !== "complete") {
      throw new UserError(
        `Run ${run.runId} is ${run.state}, and only a complete run can be pinned. ` +
          "Finish judging its rows, and pin that run.",
      );
    }
    if (hasFailed(run)) {
      throw new UserError(
        `Run ${run.runId} has ${plural(run.errors, "row")} in error, which is too many to compare against. ` +
          "Run it again, and pin that run.",
      );
    }
    const header = await this.header(run.runId);
    if (header.subset?.shard) {
      throw new UserError(`Run ${run.runId} is one shard. Pin the run that judgelens merge makes.`);
    }
    for (const mark of marksToPin(this.store, header)) await this.mark(mark);
    return { ...run, pinned: true };
  }

  async unpin(reference: string): Promise<RunEntry> {
    const run = await this.resolve(reference);
    if (!run.pinned) throw new UserError(`Run ${run.runId} is not pinned.`);
    for (const mark of marksToUnpin(this.store, await this.header(run.runId)))
      await this.mark(mark);
    return { ...run, pinned: false };
  }

  /** With its re-judges. Its replies stay in the cache. The entry's `bytes` are those freed. */
  async delete(reference: string): Promise<RunEntry> {
    const run = await this.resolve(reference);
    if (run.state === "running" || (await isBeingRejudged(this.store, run.runId))) {
      throw new UserError(`Run ${run.runId} is being written. Stop it, or wait until it ends.`);
    }
    await teamOf(this.workspace)?.delete(run.runId);
    return { ...run, bytes: await removeRuns(this.store, [run.runId]) };
  }

  size(): StoreSize {
    return storeSize(this.store);
  }

  /** Says what `prune` would delete and free, and changes nothing. */
  async planPrune(options: PruneOptions = {}): Promise<Pruning> {
    return planPrune(this.workspace, await this.all(), options);
  }

  /** Carries out a plan, sparing what has since been pinned or named. Gives what it deleted. */
  async prune(plan: Pruning): Promise<Pruning> {
    return prune(
      this.workspace,
      (await this.all()).map(({ entry }) => entry),
      plan,
    );
  }

  private async all(filter: RunFilter = {}): Promise<ListedRun[]> {
    await teamOf(this.workspace)?.pull();
    return listRuns(this.workspace, filter);
  }

  /** The team's first, as a mark that it had not taken would be undone by the next list. */
  private async mark(mark: Mark): Promise<void> {
    await teamOf(this.workspace)?.mark(mark);
    addMark(this.store, mark);
  }
}

function describeLine({ dataset, subject }: HistoryLine): string {
  if (!subject) return dataset;
  const made = [
    subject.prompt ? describePrompt(subject.prompt) : [],
    targetNameOf(subject) ?? describeTarget(subject.target),
  ];
  return `${dataset} with ${made.flat().join(" and ")}`;
}
