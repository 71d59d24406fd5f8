import * as vscode from "vscode";
import type { ModelSpec } from "../../core/models/model";
import { logFailure } from "../messages";
import { rememberedJudge, rememberJudge } from "../settings";
import {
  editorChoices,
  type JudgeChoice,
  ollamaChoices,
  ownChoices,
  providerChoices,
} from "./judge-choices";
import type { Keys } from "./keys";

interface Wording {
  title: string;
  placeholder: string;
}

/** Asks which judge to use, and remembers it. Undefined if the user backs out. */
export async function chooseJudge(keys: Keys): Promise<ModelSpec | undefined> {
  const current = rememberedJudge();
  const judge = await chooseModel(keys, providerChoices(keys), {
    title: "JudgeLens: choose a judge",
    placeholder: current ? `Now ${current.model}` : "Used for every dataset whose suite names none",
  });
  if (judge) await rememberJudge(judge);
  return judge;
}

/** Asks for one more judge to compare. Undefined if the user backs out. */
export function chooseRival(keys: Keys): Promise<ModelSpec | undefined> {
  return chooseModel(keys, providerChoices(keys, { offline: false }), {
    title: "JudgeLens: another judge to compare",
    placeholder: "It is tried on your labelled rows",
  });
}

/** Asks which model is to answer a prompt. Undefined if the user backs out. */
export function chooseTarget(keys: Keys, prompt: string): Promise<ModelSpec | undefined> {
  return chooseModel(keys, providerChoices(keys, { offline: false }), {
    title: `JudgeLens: the model that answers ${prompt}`,
    placeholder: "Its answers are what is judged",
  });
}

/** Asks which model is to write test cases. Undefined if the user backs out. */
export function chooseWriter(keys: Keys): Promise<ModelSpec | undefined> {
  return chooseModel(keys, providerChoices(keys, { offline: false }), {
    title: "JudgeLens: the model that writes the tests",
    placeholder: "It also judges the answers, unless you have chosen a judge",
  });
}

/** Leaves out what is found on this machine alone. Undefined if the user backs out. */
export async function chooseCiJudge(
  keys: Keys,
  why: string,
  own: ModelSpec | undefined,
): Promise<ModelSpec | undefined> {
  const choice = await pickFrom([Promise.resolve(ownChoices(own)), providerChoices(keys)], {
    title: "JudgeLens: a judge that CI can call",
    placeholder: `${why} Your choice goes into the suite.`,
  });
  return choice?.ask?.();
}

async function chooseModel(
  keys: Keys,
  providers: Promise<JudgeChoice[]>,
  wording: Wording,
): Promise<ModelSpec | undefined> {
  const closed = new AbortController();
  // Restricted Mode allows no call, not even for a list of models.
  const found = vscode.workspace.isTrusted
    ? [editorChoices(), ollamaChoices(keys, closed.signal)]
    : [];
  const choice = await pickFrom([...found, providers], wording).finally(() => closed.abort());
  return choice?.ask?.();
}

/** Opens at once, and shows each group in its place as it arrives. */
function pickFrom(
  groups: Promise<JudgeChoice[]>[],
  { title, placeholder }: Wording,
): Promise<JudgeChoice | undefined> {
  const picker = vscode.window.createQuickPick<JudgeChoice>();
  picker.title = title;
  picker.placeholder = placeholder;
  picker.ignoreFocusOut = true;
  picker.matchOnDescription = true;
  picker.busy = true;

  const arrived: JudgeChoice[][] = [];
  async function fill(group: Promise<JudgeChoice[]>, place: number): Promise<void> {
    arrived[place] = await group;
    if (arrived[place].length === 0) return;
    const [active] = picker.activeItems;
    const hasMoved = active !== picker.items.find(({ ask }) => ask);
    picker.items = arrived.flat();
    if (active && hasMoved) picker.activeItems = [active];
  }
  const filling = groups.map((group, place) => fill(group, place).catch(logFailure));
  void Promise.all(filling).then(() => (picker.busy = false));

  return new Promise<JudgeChoice | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0]));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => picker.dispose());
}
