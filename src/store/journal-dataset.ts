import { codeOf } from "../core/errors";
import { isObject, tryParse } from "../core/json";
import { streamLines } from "./files";

export interface DatasetName {
  dataset: string;
  startedAt: string;
}

/**
 * The dataset that a journal's first line names, and when. It checks nothing else of the header,
 * as that takes the list of modes, which the extension does not load until a dataset has runs.
 */
export async function readDatasetName(path: string): Promise<DatasetName | undefined> {
  try {
    for await (const [text] of streamLines(path, 0)) {
      const line = tryParse(text);
      if (!isObject(line)) continue;
      const { dataset, startedAt } = line;
      return typeof dataset === "string" ? { dataset, startedAt: String(startedAt) } : undefined;
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return undefined;
}
