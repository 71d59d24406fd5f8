import { inputText, referencesOf } from "../datasets/row";
import { isSplit } from "../jury/wording";
import { readerOf } from "../modes/modes";
import type { JudgedRow } from "./run";
import type { RowQuery, RowSummary } from "./view";

/** `changed` takes a second run, and a bias the whole of this one: whoever holds those applies them. */
export function passesFilter(row: RowSummary, filter: RowQuery["filter"], check?: string): boolean {
  switch (filter) {
    case "all":
    case "changed":
    case "bias-position":
    case "bias-verbosity":
    case "bias-self-preference":
    case "bias-ceiling":
      return true;
    case "failed":
      return row.pass === false;
    case "checks":
      return row.failedChecks?.some((name) => check === undefined || name === check) ?? false;
    case "errors":
      return row.status === "error";
    case "warned":
      return row.warnings.length > 0;
    case "flipped":
      return row.flipped;
    case "split":
      return isSplit(row);
    case "flaky":
      return row.flaky !== undefined;
    default:
      return row.warnings.includes(filter);
  }
}

function troubleRank(row: RowSummary): number {
  if (row.pass === false) return 0;
  if (row.status === "error") return 1;
  return row.status === "scored" ? 2 : 3;
}

const ORDERS: Record<RowQuery["sort"], (first: RowSummary, second: RowSummary) => number> = {
  worst: (first, second) =>
    troubleRank(first) - troubleRank(second) || (first.score ?? 0) - (second.score ?? 0),
  best: (first, second) => (second.score ?? -1) - (first.score ?? -1),
  spread: (first, second) => (second.spread ?? -1) - (first.spread ?? -1),
  line: () => 0,
};

export function sortRows(rows: RowSummary[], sort: RowQuery["sort"]): RowSummary[] {
  const compare = ORDERS[sort];
  return rows.toSorted((first, second) => compare(first, second) || first.line - second.line);
}

/** `wanted` is in lower case. */
export function mentions(
  { id, content, outcome, checks = [] }: JudgedRow,
  wanted: string,
): boolean {
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const findings = verdict?.findings;
  const texts = [
    id,
    inputText(content),
    content.output,
    content.chat?.scenario,
    content.output_a,
    content.output_b,
    ...Object.values(content.outputs ?? {}),
    ...referencesOf(content),
    ...(content.tags ?? []),
    ...Object.values(verdict?.criteria ?? {}).map(({ reason }) => reason),
    ...checks.flatMap(({ name, pass, reason }) => (pass ? [] : [name, reason])),
    verdict?.feedback,
    ...(verdict?.votes ?? []).map(({ reason }) => reason),
    ...((findings && readerOf(findings)?.searchTexts?.(findings)) ?? []),
    outcome.status === "error" ? outcome.error.message : undefined,
  ];
  return texts.some((text) => text?.toLowerCase().includes(wanted));
}

/** Whether the row failed or is in error. */
export function isFailure({ status, pass }: Pick<RowSummary, "status" | "pass">): boolean {
  return pass === false || status === "error";
}
