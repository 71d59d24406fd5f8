import {
  markdownReport,
  prepareReportFile,
  requirePair,
  requireRun,
  workspaceHere,
  writeWhole,
} from "../../../app";
import { print, tell } from "../../output/terminal";

interface ReportFlags {
  against?: string;
  out?: string;
  store?: string;
}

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
