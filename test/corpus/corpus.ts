import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/** The full path of a file in the folder of public data, which is no part of the project. */
export function corpusFile(...parts: string[]): string {
  const folder = process.env.JUDGELENS_CORPUS;
  if (!folder) {
    throw new Error(
      "Set JUDGELENS_CORPUS to the folder of public data. docs/development.md says what it holds.",
    );
  }
  const path = resolve(folder, ...parts);
  if (!existsSync(path)) throw new Error(`${path} is missing. Check JUDGELENS_CORPUS.`);
  return path;
}

export function readRecords<Row>(path: string): Row[] {
  const lines = readFileSync(path, "utf8").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}
