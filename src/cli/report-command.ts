import { prepareReportFile, writeWhole } from "../app/export-files";
import { requirePair, requireRun, workspaceHere } from "../app/open-run";
import { markdownReport } from "../app/reports/run-report";
import type { ReportFlags } from "./report-program";
import { print, tell } from "./terminal";

export async function reportCommand(
  reference: string,
  { against, out, store }: ReportFlags,
): Promise<void> {
  const workspace = workspaceHere(store);
  const [base, view] =
    against === undefined
      ? [undefined, await requireRun(workspace, reference)]
      : await requirePair(workspace, against, reference);
  if (out !== undefined) prepareReportFile(out, ".md");
  const markdown = await markdownReport(view, base);
  if (out === undefined) {
    print(markdown.trimEnd());
    return;
  }
  await writeWhole(out, [markdown]);
  tell(`The report is in ${out}.`);
}
