import type { DatasetSource } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { asText, type JsonObject } from "../../core/json";
import { suiteHints } from "../../core/suite/hints";
import { inspectDataset } from "../datasets/inspect-dataset";
import { textSource } from "../datasets/sources";
import { type PlanRequest, planRun, type RunPlan } from "./plan";

/** No dataset has this name, so a one-off never enters a file's history. */
const ONE_OFF_NAME = "(one-off)";

const NO_REQUEST =
  "(The request is not known. Judge the text on its own merits, for the purpose that it evidently has.)";

export interface OneOffRequest extends Omit<PlanRequest, "source"> {
  /** Any row that a dataset could hold. */
  row: JsonObject;
}

/** The input of a text that may answer no known request. */
export function inputOrNone(input: string | undefined): string {
  return input?.trim() ? input : NO_REQUEST;
}

/** A dataset of one row, in memory. */
export function oneOffSource(row: JsonObject): DatasetSource {
  return textSource(ONE_OFF_NAME, `${asText(row)}\n`);
}

/** Plans the judging of one row, in any mode. The plan is run like that of a dataset. */
export async function planOneOff({ row, ...given }: OneOffRequest): Promise<RunPlan> {
  const source = oneOffSource(row);
  // A suite's field names are those of its own dataset.
  const layers = {
    ...given,
    suite: given.suite && { ...given.suite, fields: undefined, classify: undefined },
  };
  const { problems, rows, kept } = await inspectDataset(source, suiteHints(layers), { keep: true });
  if (rows.length !== 1) {
    throw new UserError("This is a whole dataset, not one row. Judge it as a dataset.");
  }
  const fault = problems.find(({ severity }) => severity === "error");
  if (fault) throw new UserError(fault.message);
  return planRun({ ...layers, source: { ...source, kept } });
}
