import * as vscode from "vscode";
import type { FailuresOf, RunView } from "../../app";
import { readsAlike } from "../../core/datasets/match-rows";
import { UserError } from "../../core/errors";
import type { FailureGroup } from "../../core/failures/groups";
import { LONGEST_NAME, type ModeEdit, OTHER } from "../../core/failures/modes";
import type { FailureChanges, RunFailures } from "../../core/failures/report";
import { describeSorting } from "../../core/view-models/failures";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import { inertInLabel } from "../inert-text";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import type { Services } from "../services";
import { offerTask } from "../tasks/offer-task";
import { proposeStatement } from "./propose-statement";

/** The failure modes of one run, and all that the author can do with them. */
export class Failures {
  constructor(
    private readonly dataset: Dataset,
    private readonly view: RunView,
    private readonly services: Services,
  ) {}

  async read(): Promise<RunFailures> {
    return (await loadEngine()).failuresOf(await this.subject());
  }

  async changesFrom(base: RunView): Promise<FailureChanges | undefined> {
    return (await loadEngine()).failureChanges(base, await this.subject());
  }

  /** Has them shown, with the cost if the run is yet to be sorted. */
  async open(show: () => Promise<void>): Promise<void> {
    const { failed, named, unsorted, modes } = await this.read();
    if (failed === 0) return showInfo(`No row of ${nameOf(this.dataset.uri)} failed in this run.`);
    await show();
    const isSampled = modes.some(({ estimate }) => estimate);
    if (!named || (unsorted.length > 0 && !isSampled)) await this.offer();
  }

  /** Shows the cost of sorting what is unsorted. What needs no model is done at once. */
  async offer(wish: { base?: RunView; startOver?: boolean } = {}): Promise<void> {
    const { dataset, view, services } = this;
    await offerTask(dataset, view, services.keys, {
      kind: "failures",
      prepare: async (request, { prepare }) => {
        const of = await this.subject();
        const task = await prepare({ ...request, ...of, ...wish, more: true, kind: "failures" });
        return task.plan.writer === undefined ? void (await task.start()) : task;
      },
      describe(plan) {
        const work = describeSorting(plan) + (plan.left > 0 ? "," : "");
        const replaces = wish.startOver
          ? "The new modes replace these, and your edits of them. "
          : "";
        return { work: replaces + work, basis: plan.fingerprint };
      },
      finish: ({ error }) => error,
    });
  }

  async rename(id: string): Promise<void> {
    const { name } = await this.mode(id);
    const to = await vscode.window.showInputBox({
      title: "JudgeLens: rename the failure mode",
      value: name,
      validateInput: (typed) =>
        typed.trim() === "" || typed.length > LONGEST_NAME
          ? `Type 1 to ${LONGEST_NAME} characters.`
          : undefined,
    });
    if (to !== undefined) await this.edit({ rename: id, to });
  }

  async merge(id: string): Promise<void> {
    const { name } = await this.mode(id);
    const others = (await this.read()).modes
      .filter((mode) => mode.id !== id && mode.id !== OTHER.id)
      .map((mode) => ({
        id: mode.id,
        label: inertInLabel(mode.name),
        detail: inertInLabel(mode.definition),
      }));
    const title = `JudgeLens: merge "${name}" into which mode?`;
    const into = await vscode.window.showQuickPick(others, { title });
    if (into) await this.edit({ merge: id, into: into.id });
  }

  async fix(id: string): Promise<void> {
    const { name, definition, rows } = await this.mode(id);
    const { suiteUri } = await this.dataset.link.locate();
    const wish = { focus: { name, definition, rows } };
    await vscode.commands.executeCommand(
      "judgelens.improvePrompt",
      await this.prompt(),
      suiteUri,
      wish,
    );
  }

  async generate(id: string): Promise<void> {
    const { name, definition, rows } = await this.mode(id);
    const { suiteUri } = await this.dataset.link.locate();
    const wish = { failure: name, definition, rows };
    await vscode.commands.executeCommand(
      "judgelens.generateTests",
      await this.prompt(),
      wish,
      suiteUri,
    );
  }

  async makeStatement(id: string): Promise<void> {
    await proposeStatement(await this.mode(id), this.dataset, this.view, this.services);
  }

  private async edit(edit: ModeEdit): Promise<void> {
    await (await loadEngine()).editFailureModes(await this.subject(), [edit]);
    this.dataset.changed();
  }

  private async mode(id: string): Promise<FailureGroup> {
    const mode = (await this.read()).modes.find((one) => one.id === id);
    if (!mode) throw new UserError("This failure mode has been merged or replaced.");
    return mode;
  }

  private async prompt(): Promise<vscode.Uri> {
    const { root } = await this.dataset.storeFor(this.view);
    const path = this.view.header.subject?.prompt?.path ?? "";
    return vscode.Uri.joinPath(vscode.Uri.file(root), path);
  }

  private async subject(): Promise<FailuresOf> {
    const { dataset, view } = this;
    await dataset.ready();
    const { index } = dataset;
    const isKnown = index.hasRead && !index.cannotMatch(view);
    return {
      workspace: await dataset.storeFor(view),
      run: view,
      present: dataset.present(view),
      isEdited: (row) => isKnown && !readsAlike(index.rowOf(view, row), row),
    };
  }
}
