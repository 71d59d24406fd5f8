// The files that accepting a proposal writes.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { UserError } from "../../core/errors";
import type { Suite } from "../../core/suite/schema";
import type { FileChange, Proposal } from "../../core/trust/alignment/report";
import { mistakeAt } from "../plan/judge-files";
import { readIfThere, type ReadText } from "../plan/read-text";
import { suitePathFor } from "../plan/suite-files";
import { prepareToWrite, writeWhole } from "../workspace/write-files";

/** Both are absolute. Either file may be yet to be made. */
export interface GuidelinesPlace {
  suitePath: string;
  guidelinesPath: string;
}

export function guidelinesPlace(
  { source, suitePath: own }: { source: { path?: string }; suitePath?: string },
  suite: Suite | undefined,
): GuidelinesPlace {
  if (source.path === undefined) {
    throw new UserError("Guidelines are kept beside the dataset. Save it, and evaluate it again.");
  }
  const suitePath = resolve(own ?? suitePathFor(source.path));
  if (own === undefined && existsSync(suitePath)) {
    throw new UserError(
      `${basename(suitePath)} is the suite of another dataset. Write one for ${basename(source.path)}, and teach that.`,
    );
  }
  const named = suite?.loaded?.files.find(({ kind }) => kind === "guidelines");
  if (named) return { suitePath, guidelinesPath: resolve(dirname(suitePath), named.name) };

  // A file that the suite does not name was no part of the judge that is tested.
  const stem = suitePath.replace(/(\.judge)?\.ya?ml$/i, "");
  let guidelinesPath = `${stem}.guidelines.yaml`;
  for (let count = 2; existsSync(guidelinesPath); count++) {
    guidelinesPath = `${stem}-${count}.guidelines.yaml`;
  }
  return { suitePath, guidelinesPath };
}

/**
 * The guidelines file, and then the suite if it does not name that yet. Both are read now, so that
 * edits made since the proposal are kept. `readText` lets an editor supply unsaved text.
 */
export async function alignmentFiles(
  { suitePath, guidelinesPath }: GuidelinesPlace,
  proposal: Proposal,
  readText: ReadText = readIfThere,
): Promise<FileChange[]> {
  const { withProposal } = await import("../../core/trust/alignment/guidelines-text");
  const { parseGuidelines } = await import("../../core/suite/parse-guidelines");
  const { parseSuite } = await import("../../core/suite/parse-suite");
  const { keyLine, withKey } = await import("../../core/suite/set-field");

  const before = (await readText(guidelinesPath)) ?? null;
  const taught = before === null ? undefined : parseGuidelines(before);
  if (taught && !taught.value) throw mistakeAt(guidelinesPath, taught.problems);
  const isAccepted = taught?.value?.taughtOn?.at(-1)?.settings === proposal.taughtOn.settings;
  const after = isAccepted && before !== null ? before : withProposal(before, proposal);
  const files: FileChange[] = [{ kind: "guidelines", path: guidelinesPath, before, after }];

  const suiteText = (await readText(suitePath)) ?? null;
  const { suite, problems } = parseSuite(suiteText ?? "");
  if (!suite) throw mistakeAt(suitePath, problems);
  if (suite.guidelines !== undefined) return files;
  const name = basename(guidelinesPath);
  // One more line leaves the author's layout alone, but a suite that is written as JSON takes none.
  const eol = suiteText?.includes("\r\n") ? "\r\n" : "\n";
  const line = keyLine("guidelines", name);
  const appended = suiteText?.trim() && `${suiteText.replace(/(?<!\n)$/, eol)}${line}${eol}`;
  const fits = appended && parseSuite(appended).suite?.guidelines === name;
  const naming = fits ? appended : withKey(suiteText ?? "", "guidelines", name);
  return [...files, { kind: "suite", path: suitePath, before: suiteText, after: naming }];
}

/** In their order, so that the suite never names a file that is not there. */
export async function writeAlignment(files: FileChange[]): Promise<void> {
  for (const { path } of files) prepareToWrite(path);
  for (const { path, after } of files) await writeWhole(path, [after]);
}
