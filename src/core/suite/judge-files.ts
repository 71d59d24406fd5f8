// Which of a suite's values name a file of the judge's.

import { isObject } from "../json";

export interface JudgeFile {
  /** Where the suite names it. */
  path: PropertyKey[];
  /** From the suite's folder. */
  name: string;
  /** A `text` takes the place of the value that names it. */
  kind: "judgePrompt" | "guidelines" | "text";
}

export const FILE_SCHEME = "file://";

/** The whole value is the file's address. A sentence that starts "file:// links" is not one. */
const FILE_ADDRESS = /^file:\/\/(\S.*)$/;

/** The judge's files that a suite names, as it is written. It need not have been checked. */
export function judgeFilesIn(data: unknown): JudgeFile[] {
  const at = (holder: unknown, key: string): unknown => isObject(holder) && holder[key];
  const files: JudgeFile[] = [];
  function add(path: PropertyKey[], value: unknown, kind: JudgeFile["kind"] = "text"): void {
    if (typeof value !== "string") return;
    const name = FILE_ADDRESS.exec(value.trim())?.[1] ?? (kind === "text" ? undefined : value);
    if (name !== undefined) files.push({ path, name, kind });
  }

  for (const key of ["judgePrompt", "guidelines"] as const) add([key], at(data, key), key);
  for (const key of ["instructions", "purpose", "task"]) add([key], at(data, key));
  const listAt = (key: string): unknown[] => [at(data, key)].flat();
  for (const [index, entry] of listAt("criteria").entries())
    add(["criteria", index, "description"], at(entry, "description"));
  for (const [index, entry] of listAt("rubric").entries()) {
    add(["rubric", index], entry);
    add(["rubric", index, "text"], at(entry, "text"));
  }
  return files;
}
