import {
  htmlReport,
  isHtmlFile,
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
  if (out === undefined) {
    print((await markdownReport(view, base)).trimEnd());
    return;
  }
  prepareReportFile(out, ".md", ".html");
  const report = isHtmlFile(out)
    ? await htmlReport(view, base)
    : [await markdownReport(view, base)];
  await writeWhole(out, report);
  tell(`The report is in ${out}.`);
}
