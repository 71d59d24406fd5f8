// What came of several gates or baselines. It is plain data, printed as it is by `--json`.
import { formatList, plural } from "../runs/wording";
import { worstStatus } from "./findings";
import type { BaselineReport, GateReport } from "./report";
import { decidingParts, shownStatus } from "./wording";

/** One suite, or one of its variants. */
export interface Entry<Report> {
  /** The suite, or else the dataset. */
  suite: string;
  /** Null unless the suite has several. */
  variant: string | null;
  /** Exactly one of these two is null. */
  report: Report | null;
  error: string | null;
}

export interface GatesReport {
  format: 1;
  /** Only if every gate was decided, and passed. */
  passed: boolean;
  status: GateReport["status"];
  /** Set if it is inconclusive, and no drop is worth a look. */
  noise?: true;
  headline: string;
  gates: Entry<GateReport>[];
}

export interface BaselinesReport {
  format: 1;
  /** Whether all were. */
  written: boolean;
  headline: string;
  baselines: Entry<BaselineReport>[];
}

type Result = Pick<GateReport, "status" | "noise">;

export function gatesReport(gates: Entry<GateReport>[]): GatesReport {
  const failed = gates.filter(({ report }) => report?.passed === false).length;
  const undecided = gates.filter(({ report }) => !report).length;
  const passed = failed + undecided === 0;
  const results = gates.map(({ report }): Result => report ?? { status: "failed" });
  const status = worstStatus(results);
  const noise = decidingParts(results)[0]?.noise;
  const suspect = results.filter((result) => shownStatus(result) === "inconclusive").length;
  const counts = [
    failed > 0 && `${failed} failed`,
    undecided > 0 && `${undecided} could not be decided`,
    `${gates.length - failed - undecided} passed`,
  ].filter((part) => typeof part === "string");
  const headline =
    `${passed ? "Gate passed" : "Gate failed"}. ` +
    `Of ${plural(gates.length, "gate")}, ${formatList(counts)}.` +
    (suspect > 0 ? ` A drop is worth a look in ${suspect} of them.` : "");
  return { format: 1, passed, status, ...(noise && { noise }), headline, gates };
}

export function baselinesReport(baselines: Entry<BaselineReport>[]): BaselinesReport {
  const count = baselines.filter(({ report }) => report?.written).length;
  const headline = `Wrote ${count} of ${plural(baselines.length, "baseline")}.`;
  return { format: 1, written: count === baselines.length, headline, baselines };
}

export function entryName({ suite, variant }: Entry<unknown>): string {
  return variant === null ? suite : `${suite} (${variant})`;
}

export function entryHeadline({ report, error }: Entry<{ headline: string }>): string {
  return report?.headline ?? `It could not be run. ${error ?? ""}`;
}
