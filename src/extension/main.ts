import * as vscode from "vscode";
import { registerAuthoring } from "./authoring/authoring";
import { registerCommands } from "./commands";
import type { Dataset } from "./datasets/dataset";
import { Datasets } from "./datasets/datasets";
import { isSameUri } from "./documents";
import { registerGate } from "./gate/gate-commands";
import { Gates } from "./gate/gates";
import { registerSideBar } from "./history/side-bar";
import { registerStoredTexts } from "./history/stored-texts";
import { KeyStore } from "./judging/key-store";
import { Keys } from "./judging/keys";
import { Runner } from "./judging/runner";
import { LazyPanel } from "./lazy-panel";
import { registerMarks } from "./marks/marks";
import { OneOffCommands } from "./one-off/one-off-commands";
import { PromptSuites } from "./prompts/prompt-suites";
import { registerPromptJudging } from "./prompts/register-prompts";
import { followRenames } from "./renames";
import { followEditor, panelActions } from "./results";
import { registerStatusBar } from "./status-bar";
import { registerSuiteEditing } from "./suites/suite-editing";
import { registerTeam } from "./team/register-team";
import { registerWalkthrough } from "./walkthrough";

export function activate(context: vscode.ExtensionContext): void {
  const isShown = (dataset: Dataset): boolean => isSameUri(panel.shown?.dataset, dataset.uri);
  const datasets = new Datasets(context, isShown);
  const keys = new Keys(new KeyStore(context));
  const runner = new Runner(keys, () => panel);
  const gates = new Gates(runner, keys, () => panel);
  const suites = new PromptSuites();
  const panel: LazyPanel = new LazyPanel(
    context.extensionUri,
    panelActions(datasets, runner, gates, keys, (shown) => panel.show(shown)),
  );
  const oneOff = new OneOffCommands({ datasets, runner, panel, state: context.workspaceState });

  const inView = (): Dataset | undefined => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) return datasets.all.find(isShown);
    const { uri } = editor.document;
    const saved = datasets.all.find(({ lastSaved }) => isSameUri(lastSaved, uri));
    if (saved) return saved;
    const files = suites.firstUsing(uri);
    return files ? datasets.get(files.dataset) : datasets.of(editor.document);
  };

  context.subscriptions.push(
    datasets,
    panel,
    oneOff,
    suites,
    registerTeam(context),
    registerPromptJudging({ datasets, runner, keys, suites, state: context.workspaceState }),
    registerCommands({ datasets, runner, keys, panel, oneOff, suites }),
    registerGate(gates, datasets, panel, suites),
    registerMarks(datasets, context.extensionUri),
    registerStatusBar(datasets, inView),
    registerSuiteEditing(),
    registerAuthoring(suites, context.extensionUri),
    registerStoredTexts(),
    registerWalkthrough(),
    registerSideBar(datasets, panel),
    followEditor(panel, datasets),
    followRenames(datasets, panel),
  );
}
