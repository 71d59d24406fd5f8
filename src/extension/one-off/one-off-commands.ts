import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { isObject } from "../../core/json";
import { isSameUri, ONE_OFF_SCHEME } from "../documents";
import { inertInNotification } from "../inert-text";
import { requireTrust } from "../judging/prepare";
import { logFailure } from "../messages";
import type { ResultsPanel } from "../panel/results-panel";
import type { Services } from "../services";
import { debounced } from "../timing";
import { pairInView, textInView, wholeFile } from "./choose-texts";
import { type OneOff, oneOffs, titleOf } from "./one-off";
import { Passage, type SavedPassage } from "./passage";

const SAVE_PAUSE_MS = 500;

/** Judges text that is in no dataset. A key binding may pass `{ input }`, and is then asked nothing. */
export class OneOffCommands implements vscode.Disposable {
  /** Text A, while the user goes to select text B. */
  private held: { passage: Passage; release: () => void } | undefined;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    private readonly panel: ResultsPanel,
  ) {
    restoreOneOffs(services.state);
    const save = debounced(() => void saveOneOffs(services.state).catch(logFailure), SAVE_PAUSE_MS);
    this.subscriptions = vscode.Disposable.from(
      save,
      vscode.workspace.onDidOpenTextDocument((document) => {
        for (const { passages } of oneOffs.values())
          passages.forEach((one) => one.reopened(document));
      }),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (this.edited(event)) save.request();
      }),
    );
  }

  async judge(argument: unknown): Promise<void> {
    requireTrust();
    await this.run([textInView()], argument);
  }

  /** The Explorer passes its selected files as the second argument. */
  async compare(argument: unknown, explorerFiles: unknown): Promise<void> {
    requireTrust();
    const files = Array.isArray(explorerFiles) ? explorerFiles : [];
    const clicked = files.filter((file) => file instanceof vscode.Uri);
    const hasSeveral = (vscode.window.activeTextEditor?.selections.length ?? 0) > 1;
    const a = clicked.length > 1 || hasSeveral ? undefined : this.held?.passage;
    let pair = a ? undefined : await pairInView(clicked);
    if (!pair) {
      const next = clicked[0] ? await wholeFile(clicked[0]) : textInView();
      if (!a) return this.hold(next);
      pair = [a, next];
    }
    if (pair[0].isSameAs(pair[1])) {
      throw new UserError(`${pair[0].name} is text A already. Select another text as B.`);
    }
    this.release();
    await this.run(pair, argument);
  }

  dispose(): void {
    this.release();
    this.subscriptions.dispose();
  }

  /** The notification stays for as long as the text is held, so that it never comes as a surprise. */
  private hold(passage: Passage): void {
    this.release();
    const title = inertInNotification(
      `${passage.name} is text A. Select text B, and choose Compare with JudgeLens again.`,
    );
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    const released = new Promise<void>((release) => (this.held = { passage, release }));
    void vscode.window.withProgress(options, (_, token) => {
      token.onCancellationRequested(() => this.release());
      return released;
    });
  }

  private release(): void {
    this.held?.release();
    this.held = undefined;
  }

  private async run(passages: OneOff["passages"], argument: unknown): Promise<void> {
    const { datasets, runner, state } = this.services;
    const given = isObject(argument) ? argument.input : undefined;
    const input = typeof given === "string" ? given : await askInput(passages);
    this.forgetUnused();
    const path = `/${titleOf(passages)}`;
    const uri = vscode.Uri.from({ scheme: ONE_OFF_SCHEME, path, query: randomUUID() });
    oneOffs.set(uri.toString(), { input, passages });
    const dataset = datasets.get(uri);
    await Promise.all([runner.run(dataset), saveOneOffs(state)]);
  }

  private forgetUnused(): void {
    const { datasets } = this.services;
    for (const key of oneOffs.keys()) {
      const dataset = datasets.get(vscode.Uri.parse(key));
      if (dataset.isBusy || isSameUri(this.panel.shown?.dataset, dataset.uri)) continue;
      datasets.forget(dataset);
      oneOffs.delete(key);
    }
  }

  /** Tells whether the edit was in the document of a one-off. */
  private edited(event: vscode.TextDocumentChangeEvent): boolean {
    this.held?.passage.edited(event);
    let touched = false;
    for (const [key, { passages }] of oneOffs) {
      if (!passages.map((passage) => passage.edited(event)).includes(true)) continue;
      touched = true;
      const dataset = this.services.datasets.get(vscode.Uri.parse(key));
      dataset.index.invalidate();
      void dataset.ready();
    }
    return touched;
  }
}

/** The one question. It offers the last answer, as the same request is often tried again. */
async function askInput(passages: OneOff["passages"]): Promise<string> {
  const input = await vscode.window.showInputBox({
    title: `${passages.length === 1 ? "Judge" : "Compare"} ${titleOf(passages)}`,
    prompt: "What was the question or task? Leave it empty to judge the text on its own merits.",
    placeHolder: "Summarise this ticket for a manager",
    value: [...oneOffs.values()].at(-1)?.input,
    ignoreFocusOut: true,
  });
  if (input === undefined) throw new vscode.CancellationError();
  return input;
}

const KEY = "oneOffs.1";

/** The editor loads all of an extension's state when it starts, so long texts stay out of it. */
const MOST_CHARACTERS = 100_000;

interface SavedOneOff {
  uri: string;
  input: string;
  passages: [SavedPassage, SavedPassage?];
}

/** Lets a panel that is restored after a reload judge its text again. */
async function saveOneOffs(state: vscode.Memento): Promise<void> {
  const saved = [...oneOffs]
    .map(([uri, { input, passages }]) => ({
      uri,
      input,
      passages: passages.map((one) => one.saved),
    }))
    .filter((oneOff) => JSON.stringify(oneOff).length <= MOST_CHARACTERS);
  await state.update(KEY, saved);
}

function restoreOneOffs(state: vscode.Memento): void {
  for (const { uri, input, passages: saved } of state.get<SavedOneOff[]>(KEY, [])) {
    const [a, b] = saved;
    const passages: OneOff["passages"] = b ? [new Passage(a), new Passage(b)] : [new Passage(a)];
    oneOffs.set(uri, { input, passages });
  }
}
