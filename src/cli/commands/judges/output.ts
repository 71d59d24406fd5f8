import { describeCalls, describeSpending, plural } from "../../../core/runs/wording";
import type { JudgesReport } from "../../../core/trust/judges/report";
import { type JudgeLine, judgesView } from "../../../core/view-models/judges";
import { aligned, paragraphs } from "../../output/listing";
import { plain, styled } from "../../output/terminal";

export function describeJudges(report: JudgesReport): string {
  const { dataset, mode, labels, spending, suite } = report;
  const { headline, details, lines, warnings, key } = judgesView(report);
  return paragraphs([
    [styled("bold", plain(`${dataset} · ${mode} · ${plural(labels, "label")}`))],
    [styled("bold", plain(headline)), ...details.map(plain)],
    table(lines),
    warnings.map((warning) => styled("yellow", `⚠ ${plain(warning)}`)),
    suite === null ? [] : [styled("bold", "Write this in the suite:"), suite.trimEnd()],
    [key, [describeCalls(spending), ...describeSpending(spending)].join(" · ")].map((line) =>
      styled("dim", line),
    ),
  ]);
}

function table(lines: JudgeLine[]): string[] {
  const hasOrder = lines.some(({ order }) => order !== undefined);
  const [titles = "", ...rows] = aligned([
    ["Judge", "Agreement", "Judged", ...(hasOrder ? ["Order"] : []), "Cost", "Latency"],
    ...lines.map(
      ({ name, agreement, interval, judged, order = "", cost, latency = "", mark = "" }) => [
        plain(name),
        interval ? `${agreement} (${interval})` : agreement,
        judged,
        ...(hasOrder ? [order] : []),
        cost,
        latency,
        mark,
      ],
    ),
  ]);
  return [styled("dim", titles), ...rows];
}
