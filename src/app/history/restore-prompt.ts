import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { UserError } from "../../core/errors";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { peekHeader } from "../../store/journal-reader";
import { readIfThere } from "../plan/suite-files";
import { isSameText } from "../prompts/git-head";
import { leadsOutside, realPlace } from "../workspace/paths";
import type { Workspace } from "../workspace/workspace";
import { prepareToWrite, writeWhole } from "../workspace/write-files";
import { RunCatalog } from "./run-catalog";

export interface RestoreOptions {
  /** Default: the file that the run read. */
  out?: string;
  /** Replace even text that no run holds. */
  force?: boolean;
}

/** Writes a run's prompt back to its file. */
export async function restorePrompt(
  workspace: Workspace,
  reference: string,
  { out, force }: RestoreOptions = {},
): Promise<{ runId: string; path: string; changed: boolean }> {
  const catalog = new RunCatalog(workspace);
  const { runId, dataset } = await catalog.resolve(reference);
  const prompt = await catalog.prompt(runId);
  const path = out === undefined ? ownPlace(workspace, prompt.path, dataset) : resolve(out);
  const present = await readIfThere(path);
  if (present !== undefined && isSameText(present, prompt.text))
    return { runId, path, changed: false };
  if (present !== undefined && !force && !someRunHolds(workspace.store, present)) {
    throw new UserError(
      `${path} has text that no run holds, which would be lost. ` +
        "Add --force to replace it, or --out to write another file.",
    );
  }
  prepareToWrite(path);
  await writeWhole(path, [prompt.text]);
  return { runId, path, changed: true };
}

/** A store may come from another folder or another person, so its paths are not taken on trust. */
function ownPlace({ root }: Workspace, path: string, dataset: string): string {
  const real = realPlace(path);
  const inside = !leadsOutside(relative(realPlace(root), real));
  if (inside && (existsSync(path) || existsSync(resolve(root, dataset)))) return real;
  throw new UserError(`That run's prompt was not in ${root}. Say where to write it, with --out.`);
}

function someRunHolds(store: string, text: string): boolean {
  return listRunIds(store)
    .reverse()
    .some((runId) => {
      const held = peekHeader(journalPath(store, { runId }))?.subject?.prompt?.text;
      return held !== undefined && isSameText(held, text);
    });
}
