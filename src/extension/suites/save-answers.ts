import type * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import { nameOf, revealLine } from "../documents";
import { showInfo } from "../messages";
import { handOverAnswers, rewriteSuite, withFields, writeOwnSuite } from "./create-suite";

export function offerToSaveAnswers(dataset: Dataset): void {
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
