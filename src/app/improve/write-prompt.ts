import { accessSync, constants } from "node:fs";
import { chmod, readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { decodeText, encodeLike } from "../../core/decode-text";
import { UserError } from "../../core/errors";
import type { ImprovementReport } from "../../core/improve/report";
import { realPlace } from "../workspace/paths";
import { prepareToWrite, writeWhole } from "../workspace/write-files";

/** So that nobody pays for an edit that could not be written. */
export function requireWritablePrompt(path: string): void {
  try {
    accessSync(path, constants.W_OK);
  } catch {
    throw new UserError(`Cannot write ${path}. Make it writable.`);
  }
  prepareToWrite(realPlace(path));
}

/**
 * Writes an edit that is shown to be better, and says whether there was one. Throws a `UserError`
 * if the file is no longer the one that the edit was made from.
 */
export async function writeImprovement(report: ImprovementReport): Promise<boolean> {
  const { original, prompt, verdict, state } = report;
  if (state !== "complete" || verdict !== "better" || prompt === null) return false;
  // A link stays a link.
  const path = realPlace(original.path);
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes || decodeText(bytes) !== original.text) {
    throw new UserError(
      `Nothing was written, as ${basename(original.path)} has changed since the search began. Make the edit by hand, or improve the prompt again.`,
    );
  }
  requireWritablePrompt(path);
  const { mode } = await stat(path);
  await writeWhole(path, [encodeLike(bytes, prompt)]);
  await chmod(path, mode);
  return true;
}
