import type { RunView } from "../../app";
import {
  betterMemberWarning,
  describeSplits,
  describeTally,
  describeWeights,
  type JuryAgreement,
  juryWarnings,
} from "../../core/jury/wording";
import { formatCount } from "../../core/runs/wording";
import { excerpt } from "../../core/text";
import { listed, ROWS_SHOWN } from "./listing";
import { plain, styled } from "./terminal";

export async function juryLines(view: RunView): Promise<string[]> {
  const { jury } = view.overview().summary;
  if (!jury?.rows) return [];
  const rows = await view.list({ sort: "line", filter: "split", search: "" });
  const splits = rows
    .slice(0, ROWS_SHOWN)
    .map((row) => `line ${row.line}  ${describeTally(row)}  ${plain(excerpt(row.preview, 60))}`);
  return [
    plain(`${describeSplits(jury)} ${describeWeights(jury)}`),
    ...juryWarnings(jury).map((warning) => styled("yellow", `⚠ ${plain(warning)}`)),
    ...listed("Split rows", splits, rows.length - ROWS_SHOWN),
  ];
}

export function memberLines(agreement: JuryAgreement | undefined): string[] {
  if (!agreement) return [];
  const { labels, agreed, members } = agreement;
  const lines = [{ judge: "The jury", agreed }, ...members].map(
    (one) => `${formatCount(one.agreed)} of ${formatCount(labels)}  ${plain(one.judge)}`,
  );
  const warning = betterMemberWarning(agreement);
  return [
    ...listed("Labels that the jury and each member agree with", lines, 0),
    ...(warning ? [styled("yellow", `⚠ ${plain(warning)}`)] : []),
  ];
}
