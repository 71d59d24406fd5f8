// Which of a suite's values name a file of the judge's.

import type { Suite } from "./schema";

export interface JudgeFile {
  /** Where the suite names it. */
  path: PropertyKey[];
  /** From the suite's folder. */
  name: string;
}

export const FILE_SCHEME = "file://";

/** The judge's files that a suite names, whether they have been read or not. */
export function judgeFilesNamed(suite: Suite): JudgeFile[] {
  if (suite.loaded) return suite.loaded.files;
  return (["guidelines"] as const).flatMap((key) => {
    const value = suite[key];
    return value === undefined ? [] : { path: [key], name: value.replace(FILE_SCHEME, "") };
  });
}
