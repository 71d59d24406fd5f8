// What stands against trusting a run's figures.

import { OFFLINE } from "../models/model";
import type { RowSummary, RunOverview } from "../runs/view";
import { formatCount, formatPercent, OFFLINE_NOTICE } from "../runs/wording";
import { BIAS_STATUS_TITLES, BIAS_TITLES } from "../trust/bias/report";
import { biasLines, describeLengthControlled } from "../trust/bias/wording";
import { type Block, joined, list, paragraphs, section, table } from "./document";

export function offlineNotice(judge: string): Block[] {
  return paragraphs(judge === OFFLINE && OFFLINE_NOTICE);
}

/** Undefined for a run that reached its end. */
export function describeEarlyEnd({ state, error }: RunOverview): string | undefined {
  const reason = {
    complete: undefined,
    running: "The run is still going.",
    unfinished: "The run did not finish.",
    partial: "The run left rows out on purpose.",
    cancelled: "The run was cancelled.",
    stopped: "The run was stopped.",
  }[state];
  return reason && joined([reason, error?.message], " ");
}

/** A run's notices and the biases that were found in it, each in a sentence or two. */
export function warningsOf(overview: RunOverview): string[] {
  const notices = overview.notices.filter((text) => text !== OFFLINE_NOTICE);
  return [...notices, ...biasLines(overview).map(({ message }) => message)];
}

export function warningsAndBias(overview: RunOverview, others: string[] = []): Block[] {
  const { bias, positionAgreement, labelAccuracy } = overview.summary;
  const measures = bias.measures.filter(({ status }) => status !== "not-applicable");
  const inTable = new Set(measures.map(({ message }) => message));
  const lines = biasLines(overview)
    .filter(({ message }) => !inTable.has(message))
    .map(({ message, advice }) => joined([message, advice ?? undefined], " "));
  // That one stands under the answer.
  const notices = [...others, ...overview.notices].filter((text) => text !== OFFLINE_NOTICE);
  return section(
    "Warnings and bias",
    list([
      ...new Set([...notices, ...lines]),
      positionAgreement !== null &&
        `Both orders agree in ${formatPercent(positionAgreement)} of rows.`,
      labelAccuracy !== null && `${formatPercent(labelAccuracy)} of judgments match the labels.`,
      bias.lengthControlledWinRate !== null &&
        describeLengthControlled(bias.lengthControlledWinRate),
    ]),
    table(
      ["Bias", "Result", "Evidence"],
      measures.map(({ code, status, message, advice }) => [
        BIAS_TITLES[code],
        BIAS_STATUS_TITLES[status],
        joined([message, advice ?? undefined], " "),
      ]),
    ),
  );
}

/** One line for each distinct message. `rows` are in file order. */
export function errors(rows: RowSummary[]): Block[] {
  const groups = new Map<string, { line: number; count: number }>();
  for (const { status, line, message = "" } of rows) {
    if (status !== "error") continue;
    const group = groups.get(message) ?? { line, count: 0 };
    group.count++;
    groups.set(message, group);
  }
  const cells = [...groups].map(([message, { line, count }]) => [
    String(line),
    formatCount(count),
    message,
  ]);
  return section("Errors", table(["First line", "Rows", "Error"], cells));
}
