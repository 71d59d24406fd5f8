import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tryParseObject } from "../core/json";
import type { Rename } from "../core/runs/renames";
import { appendOnce, linesIn, readIfThere } from "./files";

function renamesPath(store: string): string {
  return join(store, "runs", "renames-v1.jsonl");
}

/** One write for each, so that any number of processes may add theirs at once. */
export function addRename(store: string, rename: Rename): void {
  // The first newline ends any line that a killed process left torn.
  appendOnce(store, renamesPath(store), `\n${JSON.stringify(rename)}\n`);
}

/** Oldest first. */
export function readRenames(store: string): Rename[] {
  const bytes = readIfThere(renamesPath(store), (path) => readFileSync(path), "Make it readable.");
  return [...linesIn(bytes ?? Buffer.alloc(0), 0)].flatMap(([text]) => {
    const { from, to, at } = tryParseObject(text) ?? {};
    const isSound = typeof from === "string" && typeof to === "string" && typeof at === "string";
    return isSound ? [{ from, to, at }] : [];
  });
}
