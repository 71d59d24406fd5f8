import type * as vscode from "vscode";
import type { FieldMap } from "../../core/datasets/mapping";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { askField } from "../suites/ask-field";
import { handOverAnswers, rewriteSuite, withFields, writeOwnSuite } from "../suites/create-suite";

/** Asks in turn about each field that is in doubt, until `plan` says that its rows have been read. */
export async function planAsking<Plan>(
  dataset: Dataset,
  plan: (answers: FieldMap, onRead: () => void) => Promise<Plan>,
): Promise<Plan> {
  const { AmbiguousFields } = await loadEngine();
  let asked = false;
  let isRead = false;
  function onRead(): void {
    isRead = true;
    if (asked) offerToSaveAnswers(dataset);
  }

  for (;;) {
    const { answers } = dataset.link;
    try {
      return await plan(answers, onRead);
    } catch (error) {
      if (isRead) throw error;
      if (error instanceof AmbiguousFields) {
        await askField(dataset, error.ambiguity);
        asked = true;
        continue;
      }
      if (!(error instanceof UserError) || Object.keys(answers).length === 0) throw error;
      // The answers may be the fault, as when their column has been renamed since.
      dataset.answerWith({});
      if (asked) throw error;
    }
  }
}

/** Makes sure of the rows before some are chosen, as their ids depend on the fields. */
export async function rereadAsking(dataset: Dataset): Promise<void> {
  await dataset.lookForSuite();
  await dataset.reread();
  let asked = false;
  while (dataset.index.ambiguity) {
    await askField(dataset, dataset.index.ambiguity);
    asked = true;
    await dataset.reread();
  }
  if (asked) offerToSaveAnswers(dataset);
}

function offerToSaveAnswers(dataset: Dataset): void {
  if (dataset.uri.scheme !== "file") return;
  const said = Object.entries(dataset.link.answers)
    .map(([field, path]) => `"${path}" as the ${field}`)
    .join(" and ");
  showInfo(
    `${nameOf(dataset.uri)} is read with ${said} until this window closes. ` +
      "Save that in its suite, for later and for the command line?",
    { "Save in Suite": () => saveAnswers(dataset) },
  );
}

async function saveAnswers(dataset: Dataset): Promise<void> {
  const { suite, suiteUri } = await dataset.link.locate();
  if (!suiteUri) return reportSaved(await writeOwnSuite(dataset));

  const fields = { ...dataset.link.answers, ...suite?.fields };
  const { saved } = await rewriteSuite(suiteUri, (text) => withFields(text, fields));
  await handOverAnswers(dataset);

  if (saved) return reportSaved(suiteUri);
  showInfo(
    `The fields are in ${nameOf(suiteUri)}, among your unsaved edits. Save it to keep them.`,
  );
  await revealLine(suiteUri, 1, false);
}

function reportSaved(suite: vscode.Uri): void {
  showInfo(`The fields are saved in ${nameOf(suite)}.`, {
    Open: () => revealLine(suite, 1, false),
  });
}
