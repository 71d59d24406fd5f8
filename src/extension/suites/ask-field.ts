import * as vscode from "vscode";
import { allBut } from "../../core/datasets/joined-columns";
import type { Ambiguity, FieldMap } from "../../core/datasets/mapping";
import type { MainField } from "../../core/datasets/unknown-columns";
import type { Dataset } from "../datasets/dataset";
import { snapshotOf } from "../datasets/snapshot";
import { nameOf } from "../documents";
import { inertInLabel } from "../inert-text";
import { loadEngine } from "../load-engine";

const QUESTIONS: Record<MainField, { what: string; placeHolder: string; ifNone: string }> = {
  input: {
    what: "question",
    placeHolder: "What was asked",
    ifNone: "The other columns together are the question",
  },
  output: {
    what: "answer",
    placeHolder: "The answer to judge",
    ifNone: "A prompt or a target is to make the answers",
  },
};

/** Asks which of a dataset's fields or sheets is meant. */
export async function askWhich(
  dataset: Dataset,
  { field, candidates }: Ambiguity,
): Promise<string> {
  const name = nameOf(dataset.uri);
  const items = candidates.map((value) => ({ label: inertInLabel(value), value }));
  const { value } = await (field === "sheet"
    ? pick(items, `which sheet of ${name} holds the rows?`, "More than one has rows")
    : pick(
        items,
        `which field of ${name} is the ${field}?`,
        `More than one could be the ${field}`,
      ));
  return value;
}

/** Asks for the column of each field in turn. Undefined if the user says that none holds the answer. */
export async function askColumns(
  dataset: Dataset,
  unknown: MainField[],
): Promise<FieldMap | undefined> {
  const { unusedColumns, isLikely } = await loadEngine();
  const { source } = await snapshotOf(dataset.uri);
  const { fields, suite } = dataset.link;
  const columns = await unusedColumns({ ...source, fields, sheet: suite?.sheet });
  const picked: FieldMap = {};
  for (const [at, field] of unknown.entries()) {
    const items = columns
      .filter(({ path }) => !Object.values(picked).includes(path))
      .sort((one, other) => Number(isLikely(other.path, field)) - Number(isLikely(one.path, field)))
      .map(({ path, samples }) => ({
        label: inertInLabel(path),
        detail: inertInLabel(samples.join(" · ") || "(empty)"),
        path,
      }));
    const { what, placeHolder, ifNone } = QUESTIONS[field];
    const none = { label: "$(circle-slash) None of these", detail: ifNone, path: undefined };
    const step = unknown.length > 1 ? ` (${at + 1}/${unknown.length})` : "";
    const title = `which column of ${nameOf(dataset.uri)} is the ${what}?${step}`;
    const { path } = await pick([...items, none], title, placeHolder);
    if (path !== undefined) picked[field] = path;
  }
  if (unknown.includes("output") && picked.output === undefined) return undefined;
  if (!unknown.includes("input") || picked.input !== undefined) return picked;
  const input = allBut(
    columns.map(({ path }) => path),
    picked.output ?? fields.output,
  );
  return input === undefined ? picked : { input, ...picked };
}

async function pick<Item extends vscode.QuickPickItem>(
  items: Item[],
  title: string,
  placeHolder: string,
): Promise<Item> {
  const options = { title: `JudgeLens: ${title}`, placeHolder, ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick(items, options);
  if (!picked) throw new vscode.CancellationError();
  return picked;
}
