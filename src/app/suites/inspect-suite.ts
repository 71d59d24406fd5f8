// What an editor needs of a suite that is being typed. It calls nothing and runs no code.

import { dirname, resolve } from "node:path";
import { withSourceKeys } from "../../core/datasets/mapping";
import { UserError } from "../../core/errors";
import { FILE_SCHEME } from "../../core/suite/judge-files";
import type { SuiteProblem } from "../../core/suite/parse-suite";
import { allColumns } from "../datasets/columns";
import { fileSource } from "../datasets/sources";
import { judgeFilesOf } from "../plan/judge-files";
import { datasetOfSuite } from "../plan/suite-files";
import { floorMistakes, possibleFloors } from "./floors";
import {
  type FileKey,
  fileMistakes,
  filesFor,
  judgeFileMistakes,
  namedFiles,
  type OpenSuite,
} from "./named-files";

interface SuiteInspection {
  problems: SuiteProblem[];
  /** The files that the problems depend on, whether they exist or not. */
  files: string[];
}

/** A suite's own mistakes, or else those that show against its files. */
export async function inspectSuite(text: string, open: OpenSuite): Promise<SuiteInspection> {
  const { parseSuite, parseWholeSuite } = await import("../../core/suite/parse-suite");
  const { suite, problems } = await parseWholeSuite(text);
  if (!suite) return { problems, files: [] };
  const read = await judgeFileMistakes(suite, open);
  const mistakes = [
    ...(await fileMistakes(suite, open)),
    ...read.mistakes,
    ...(await floorMistakes(read.suite, open)),
  ];
  return {
    problems: mistakes.length > 0 ? parseSuite(text, mistakes).problems : [],
    files: [
      ...namedFiles(suite).map(([, name]) => resolve(dirname(open.suitePath), name)),
      ...judgeFilesOf(suite, open.suitePath),
    ],
  };
}

export type NameKind = FileKey | "column" | "floor";

/** The names of one kind that a half-typed suite could use, with what is known of each. */
export async function namesForSuite(
  kind: NameKind,
  text: string,
  open: OpenSuite,
): Promise<[name: string, description?: string][]> {
  if (kind !== "column" && kind !== "floor")
    return (await filesFor(kind, open)).map((name) => [
      kind === "text" ? FILE_SCHEME + name : name,
    ]);
  const { soundPartOf } = await import("../../core/suite/parse-suite");
  const suite = soundPartOf(text);
  if (kind === "floor") return (await possibleFloors(suite, open)).map((name) => [name]);
  try {
    const source = { ...fileSource(datasetOfSuite(open.suitePath, suite)), root: open.root };
    const columns = await allColumns(withSourceKeys(source, { sheet: suite.sheet }));
    return columns.map(({ path, samples }) => [path, samples.join("\n")]);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
