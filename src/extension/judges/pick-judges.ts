import * as vscode from "vscode";
import { membersOf } from "../../core/jury/members";
import { type ModelSpec, NO_JUDGE, OFFLINE } from "../../core/models/model";
import { parseModelName } from "../../core/models/model-name";
import type { Suite } from "../../core/suite/schema";
import type { JudgeEntry } from "../../core/trust/judges/candidates";
import { inertInLabel } from "../inert-text";
import { chooseRival } from "../judging/choose-judge";
import type { Keys } from "../judging/keys";
import { loadConnection, loadEngine } from "../load-engine";
import { listEditorModels } from "../models/editor-models";
import { rememberedJudge } from "../settings";

/** A server that is slow to list its models must not keep the picker empty. */
const LISTING_MS = 3000;

type Model = Pick<ModelSpec, "model" | "baseUrl">;

interface Choice extends vscode.QuickPickItem {
  spec?: Model;
  entry?: JudgeEntry;
}

/** Asks which judges to compare. The present ones and `earlier` are ticked. Undefined if the user backs out. */
export async function pickJudges(
  suite: Suite | undefined,
  earlier: Model[],
  keys: Keys,
): Promise<JudgeEntry[] | undefined> {
  const { resolveJudges } = await loadEngine();
  const present = membersOf(resolveJudges({ suite, defaultJudge: rememberedJudge() })).filter(
    ({ model }) => model !== OFFLINE && model !== NO_JUDGE,
  );
  let choices = othersBeside(present, keys).then((others) => [
    // By its name alone, it keeps its key, headers and parameters.
    ...present.map((spec) => ({
      ...choiceOf(spec, true),
      description: "in use",
      entry: spec.model,
    })),
    ...earlier.map((spec) => choiceOf(spec, true)),
    ...others.map((spec) => choiceOf(spec, false)),
  ]);
  const another: Choice = { label: "$(add) Another model…", alwaysShow: true };
  for (;;) {
    const picked = await vscode.window.showQuickPick<Choice>(
      choices.then((all) => [another, ...distinct(all)]),
      {
        title: "JudgeLens: the judges to compare",
        placeHolder: "Each judges your labelled rows. The cost is shown before any call.",
        canPickMany: true,
        ignoreFocusOut: true,
      },
    );
    if (!picked?.length) return undefined;
    if (!picked.includes(another)) return picked.flatMap(({ entry }) => entry ?? []);
    const added = await chooseRival(keys);
    const kept = (await choices).map((choice) => ({ ...choice, picked: picked.includes(choice) }));
    choices = Promise.resolve(
      added ? [...kept.filter((one) => one.picked), choiceOf(added, true), ...kept] : kept,
    );
  }
}

function choiceOf({ model, baseUrl }: Model, picked: boolean): Choice {
  const spec = { model, baseUrl };
  return { label: inertInLabel(model), picked, spec, entry: spec };
}

function distinct(choices: Choice[]): Choice[] {
  const keys = choices.map(({ spec }) => `${spec?.model} ${spec?.baseUrl}`);
  return choices.filter((_, place) => keys.indexOf(keys[place] ?? "") === place);
}

/** The models on the first judge's server, and the editor's own. */
async function othersBeside([judge]: Model[], keys: Keys): Promise<Model[]> {
  const inEditor = (await listEditorModels()).map(({ id }) => ({ model: `vscode:${id}` }));
  const name = judge && parseModelName(judge.model);
  if (!name || "problem" in name) return inEditor;
  const { listModels } = await loadEngine();
  const { editorConnection } = await loadConnection();
  const connection = editorConnection(({ origin }) => keys.store.read(origin));
  const { baseUrl } = judge;
  const listed = await listModels(
    name.provider,
    baseUrl,
    connection,
    AbortSignal.timeout(LISTING_MS),
  );
  const models = "models" in listed ? listed.models : [];
  return [...models.map((model) => ({ model: `${name.provider}:${model}`, baseUrl })), ...inEditor];
}
