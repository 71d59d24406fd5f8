import { filesToImprove, prepare, requireWritablePrompt, writeImprovement } from "../app";
import { UserError } from "../core/errors";
import { publishedImprovement } from "../core/improve/published";
import { writingOptions } from "./options";
import type { Improvement, ImproveOptions } from "./public";
import { datasetRequest } from "./request";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function improve(given: string, options: ImproveOptions = {}): Promise<Improvement> {
  const { write, seed, shared } = writingOptions(options);
  if (typeof given !== "string")
    throw new UserError("Give the path of a dataset, a suite, or a prompt that a suite names.");
  const { file, ...prompt } = options.prompt ? { file: given } : await filesToImprove(given);
  const { workspace, ...request } = await datasetRequest(file, { ...shared, ...prompt });
  if (!workspace)
    throw new UserError("The use of test rows is kept in the store. Leave out store: false.");

  const { signal } = options;
  const [report, notices] = await withTeamNotices(workspace, async () => {
    await checkTeam(workspace);
    const task = await prepare({ ...request, workspace, seed, kind: "improve" });
    if (write) requireWritablePrompt(task.plan.original.path);
    return task.start({ signal });
  });
  signal?.throwIfAborted();
  const written = write && (await writeImprovement(report));
  return publishedImprovement({ ...report, notices: [...report.notices, ...notices] }, written);
}
