import { readFile } from "node:fs/promises";
import { digest } from "../../core/hash";

/** Of the file on disk, which is what runs. A checkout on Windows gives the same hash. */
export async function scriptHash(path: string): Promise<string> {
  return digest((await readFile(path, "latin1")).replaceAll("\r\n", "\n"));
}
