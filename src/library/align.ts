import { alignmentFiles, prepare, writeAlignment } from "../app";
import { UserError } from "../core/errors";
import { publishedAlignment } from "../core/trust/alignment/report";
import { writingOptions } from "./options";
import type { Alignment, AlignOptions } from "./public";
import { datasetRequest } from "./request";
import { checkTeam, withTeamNotices } from "./team-notices";

export async function align(file: string, options: AlignOptions = {}): Promise<Alignment> {
  const { write, seed, shared } = writingOptions(options);
  if (typeof file !== "string")
    throw new UserError("Labels are kept beside their dataset, so give the path of a file.");
  const { workspace, ...request } = await datasetRequest(file, shared);
  if (!workspace) throw new UserError("Teaching reads the store. Leave out store: false.");

  const { signal } = options;
  const [{ report, plan }, notices] = await withTeamNotices(workspace, async () => {
    await checkTeam(workspace);
    const task = await prepare({ ...request, workspace, seed, kind: "align" });
    return { plan: task.plan, report: await task.start({ signal }) };
  });
  signal?.throwIfAborted();
  const { proposal } = report;
  const files = proposal ? await alignmentFiles(plan, proposal) : [];
  const written = write && proposal !== null && proposal.change.verdict !== "worse";
  if (written) await writeAlignment(files);
  return publishedAlignment(
    { ...report, notices: [...report.notices, ...notices] },
    files,
    written,
  );
}
