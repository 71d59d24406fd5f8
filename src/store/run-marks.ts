import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tryParseObject } from "../core/json";
import { appendOnce, linesIn, readIfThere } from "./files";

/** An empty name removes the run's name. `line` is the key of a pin, which holds one run. */
export type Mark =
  | { type: "name"; runId: string; name: string }
  | { type: "pin" | "unpin"; runId: string; line: string };

export interface Marks {
  /** By run id. */
  names: Map<string, string>;
  /** The run that each key pins, in the order in which they were pinned. */
  pins: Map<string, string>;
}

function marksPath(store: string): string {
  return join(store, "runs", "marks-v1.jsonl");
}

/** One write for each mark, so that any number of processes may add theirs at once. */
export function addMark(store: string, mark: Mark): void {
  // The first newline ends any line that a killed process left torn.
  appendOnce(store, marksPath(store), `\n${JSON.stringify(mark)}\n`);
}

/** The last name of each run, and the last pin under each key. */
export function readMarks(store: string): Marks {
  const names = new Map<string, string>();
  const pins = new Map<string, string>();
  const bytes = readIfThere(marksPath(store), (path) => readFileSync(path), "Make it readable.");
  for (const [text] of linesIn(bytes ?? Buffer.alloc(0), 0)) {
    const { type, runId, name, line } = tryParseObject(text) ?? {};
    if (typeof runId !== "string") continue;
    if (type === "name" && name === "") names.delete(runId);
    else if (type === "name" && typeof name === "string") names.set(runId, name);
    if (typeof line !== "string") continue;
    if (type === "pin" || (type === "unpin" && pins.get(line) === runId)) pins.delete(line);
    if (type === "pin") pins.set(line, runId);
  }
  return { names, pins };
}
