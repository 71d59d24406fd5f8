import { codeOf } from "../core/errors";
import { isObject, tryParse } from "../core/json";
import { streamLines } from "./files";

/**
 * The dataset that a journal's first line names. It checks nothing else of the header, as that
 * takes the list of modes, which the extension does not load until a dataset has runs.
 */
export async function readDatasetName(path: string): Promise<string | undefined> {
  try {
    for await (const [text] of streamLines(path, 0)) {
      const line = tryParse(text);
      if (isObject(line)) return typeof line.dataset === "string" ? line.dataset : undefined;
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return undefined;
}
