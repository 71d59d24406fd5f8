// GitHub's workflow commands, which put a message on a file's line.

import type { GateReport, GateRow, Stage } from "../gate/report";
import { shownStatus, STAGE_TITLES } from "../gate/wording";
import { excerpt } from "../text";
import { labelledTexts, SHORT } from "../view-models/row-excerpt";
import { joined } from "./document";
import { inertInLog, onOneLine } from "./log-text";

type Level = "error" | "warning" | "notice";

export interface Annotation {
  level: Level;
  title: string;
  message: string;
  file?: string;
  line?: number;
}

/** GitHub shows no more than this many of each level for a step. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 1000;

/** `file` is the dataset's path in the repository. Only a gate that failed has errors. */
export function gateAnnotations(report: GateReport, file: string): string[] {
  return workflowCommands(annotationsOf(report, file));
}

/** The first is the gate's headline, and the others are on rows. */
export function annotationsOf(report: GateReport, file: string): Annotation[] {
  const { passed, headline, stages } = report;
  const doubt = shownStatus(report) === "inconclusive" ? "warning" : "notice";
  const all: Annotation[] = [
    { level: passed ? doubt : "error", title: "JudgeLens gate", message: headline },
  ];
  for (const stage of stages) {
    const title = `JudgeLens: ${STAGE_TITLES[stage.name]}`;
    for (const row of stage.rows) {
      const { line } = row;
      const message = joined([excerpt(row.message, SHORT.reason), ...labelledTexts(row)]);
      if (line !== null)
        all.push({ level: levelOf(row, stage, passed), title, message, file, line });
    }
  }
  return all;
}

export function workflowCommands(all: Annotation[]): string[] {
  return (["error", "warning", "notice"] as const)
    .flatMap((level) => all.filter((one) => one.level === level).slice(0, MOST_OF_A_LEVEL))
    .map(workflowCommand);
}

export function workflowCommand({ level, message, ...properties }: Annotation): string {
  const settings = Object.entries(properties).map(([name, value]) => {
    return `${name}=${escaped(String(value)).replace(/[:,]/g, encodeURIComponent)}`;
  });
  return `::${level} ${settings.join(",")}::${escaped(excerpt(message, LONGEST_MESSAGE))}`;
}

function levelOf({ kind }: GateRow, { status, noise }: Stage, passed: boolean): Level {
  if (kind === "old-failure" || noise) return "notice";
  return passed || status === "passed" ? "warning" : "error";
}

function escaped(text: string): string {
  return inertInLog(onOneLine(text)).replaceAll("%", "%25");
}
