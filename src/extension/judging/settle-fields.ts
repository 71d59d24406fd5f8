import type { FieldMap } from "../../core/datasets/mapping";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { loadEngine } from "../load-engine";
import { askField } from "../suites/ask-field";
import { offerToSaveAnswers } from "../suites/save-answers";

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
