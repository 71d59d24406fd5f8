// Which rows have served to find or to test an edit of a prompt.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { RowUse } from "../core/improve/wear";
import { tryParseObject } from "../core/json";
import { pathNow } from "../core/runs/renames";
import { appendOnce, linesIn, readIfThere } from "./files";
import { readRenames } from "./renames-file";

function usesPath(store: string): string {
  return join(store, "runs", "test-rows-v1.jsonl");
}

export function addRowUse(store: string, use: RowUse): void {
  // The first newline ends any line that a killed process left torn.
  appendOnce(store, usesPath(store), `\n${JSON.stringify(use)}\n`);
}

/** Oldest first, with the names that their prompts have now. */
export function readRowUses(store: string): RowUse[] {
  const bytes = readIfThere(usesPath(store), (path) => readFileSync(path), "Make it readable.");
  if (!bytes) return [];
  const renames = readRenames(store);
  return Array.from(linesIn(bytes, 0), ([text]): unknown => tryParseObject(text))
    .filter(isUse)
    .map((use) => ({ ...use, prompt: pathNow(use.prompt, use.at, renames) }));
}

function isUse(line: unknown): line is RowUse {
  const { at, prompt, search, bodies, test, searched } = (line ?? {}) as Partial<RowUse>;
  return (
    [at, prompt, search].every((text) => typeof text === "string") &&
    [bodies, test, searched].every(Array.isArray)
  );
}
