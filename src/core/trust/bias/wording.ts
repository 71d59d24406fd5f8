import type { WarningCode } from "../../runs/verdict";
import type { RowQuery, RunOverview } from "../../runs/view";
import { describeWarning, formatInterval, formatPercent } from "../../runs/wording";
import { type BiasCode, biasFilter, type Estimate } from "./report";

/** "81% (75% to 86%)". */
export function formatShare({ value, interval }: Estimate): string {
  return `${formatPercent(value)} (${formatInterval(interval, formatPercent)})`;
}

export function describeLengthControlled(rate: Estimate): string {
  return `At equal length, B's win rate would be ${formatShare(rate)}.`;
}

export interface BiasLine {
  kind: "warning" | "info";
  /** One short sentence. */
  title: string;
  message: string;
  advice: string | null;
  /** Lists its rows; absent if it has none. */
  filter?: RowQuery["filter"];
}

/** What a warning says of the judge, without its figures. */
function titleOf(code: BiasCode, message: string): string {
  if (code === "ceiling") return "High scores leave little room to show a gain.";
  return /The judge[^.]*\./.exec(message)?.[0] ?? message;
}

/** What a run's summary says of bias. The other measures are in `summary.bias`. */
export function biasLines({ summary, state }: RunOverview): BiasLine[] {
  const { measures } = summary.bias;
  // Testing again after every row would raise far more than 5% of false alarms.
  const warned = state === "running" ? [] : measures.filter(({ status }) => status === "warning");
  const lines = warned.map(({ code, message, advice, shownRows }): BiasLine => {
    const filter = shownRows > 0 ? biasFilter(code) : undefined;
    return { kind: "warning", title: titleOf(code, message), message, advice, filter };
  });

  function countRows(kind: BiasLine["kind"], code: WarningCode, advice: string | null): void {
    const rows = summary.warnings[code];
    if (!rows) return;
    const message = `${describeWarning(code, rows)}.`;
    lines.push({ kind, title: message, message, advice, filter: code });
  }
  countRows("warning", "injection", null);
  const own = measures.find(({ code }) => code === "self-preference");
  if (own?.status === "cannot-tell" || own?.status === "not-applicable") {
    countRows("info", "self-preference", "This run can't tell whether it favours them.");
  }
  return lines;
}
