import { readFile } from "node:fs/promises";
import { decodeText } from "../../core/decode-text";
import { codeOf } from "../../core/errors";
import { readFailure } from "../datasets/sources";

export type ReadText = (path: string) => Promise<string | undefined>;

export async function readIfThere(path: string): Promise<string | undefined> {
  try {
    return decodeText(await readFile(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw readFailure(path, error);
  }
}
