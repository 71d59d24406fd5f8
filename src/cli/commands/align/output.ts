import { relative } from "node:path";
import { describeCalls, describeSpending, formatList } from "../../../core/runs/wording";
import type { AlignmentReport, FileChange } from "../../../core/trust/alignment/report";
import { alignmentView } from "../../../core/view-models/alignment";
import { paragraphs } from "../../output/listing";
import { plain, styled } from "../../output/terminal";
import { lineDiff } from "../../output/text-diff";

export function namesOf(files: FileChange[]): string {
  return formatList(files.map(({ path }) => relative(".", path)));
}

export function describeAlignment(report: AlignmentReport, files: FileChange[]): string {
  const { dataset, judge, spending } = report;
  const { headline, details, guidelines, advice } = alignmentView(report);
  const spent = [describeCalls(spending), ...describeSpending(spending)].join(" · ");
  return paragraphs([
    [styled("bold", plain(`${dataset} · ${judge}`))],
    [styled("bold", plain(headline)), ...details],
    guidelines.flatMap(({ text, from }) => [`• ${plain(text)}`, styled("dim", `  ${from}`)]),
    ...files.map((file) => [
      styled("bold", plain(`${namesOf([file])}${file.before === null ? " (new)" : ""}`)),
      ...lineDiff(withoutRecord(file.before ?? ""), withoutRecord(file.after)),
    ]),
    [advice, ...(spending.calls + spending.cachedCalls > 0 ? [styled("dim", spent)] : [])],
  ]);
}

/** The record of the labels is a list of hashes, which would bury what there is to read. */
function withoutRecord(text: string): string {
  return text.replace(/^(\r?\n)?(#.*\r?\n)?taughtOn:.*\r?\n([ -].*\r?\n?)*/m, "");
}
