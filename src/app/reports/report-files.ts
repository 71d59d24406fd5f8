// The ways to an HTML report. Its code is loaded only when one is asked for.

import type { RunView } from "../run/run-view";
import { prepareToWrite, writeWhole } from "../workspace/write-files";
import type * as HtmlReport from "./html-report";

export function loadHtmlReport(): Promise<typeof HtmlReport> {
  return import("./html-report");
}

/** Of a run, or with `base`, of its change against that one. */
export async function htmlReport(view: RunView, base?: RunView): Promise<string[]> {
  const { htmlOf, pageOfRun } = await loadHtmlReport();
  return htmlOf(await pageOfRun(view, base));
}

/** The runs of two or more variants, in the suite's order. */
export async function exportVariants(views: [RunView, ...RunView[]], path: string): Promise<void> {
  prepareToWrite(path);
  const { htmlOf, pageOfVariants } = await loadHtmlReport();
  await writeWhole(path, await htmlOf(await pageOfVariants(views)));
}
