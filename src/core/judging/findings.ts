// What a mode found in a row, as plain data for those who show or search it.

import type { Findings, Game } from "../runs/verdict";
import type { Scale } from "../scale";

export interface FindingLine {
  text: string;
  /** An `aside` is about the list, and no finding. */
  mark?: "pass" | "fail" | "warning" | "aside";
  reason?: string;
}

/** One without lines is not shown. */
export interface FindingSection {
  title?: string;
  lines: FindingLine[];
}

export interface FindingsReport {
  /** Takes the place of the row's score. */
  headline?: string;
  sections: FindingSection[];
  /** A note of the verdict that holds one of these texts would only repeat the report. */
  covers?: string[];
}

/** A criterion that the judge answered with yes or no. */
export interface DecidedStatement {
  text: string;
  met: boolean;
  votes: { yes: number; no: number };
  reason: string;
}

export interface FindingsReader<Found extends Findings = Findings> {
  report(findings: Found, scale: Scale): FindingsReport;
  /** They are shown in place of the criteria's scores. */
  statements?(findings: Found): DecidedStatement[] | undefined;
  /** In a chat, the number of the turn that the judge blamed. */
  turnAtFault?(findings: Found): number | undefined;
  /** The games between the row's answers, for the leaderboard and the measures of bias. */
  games?(findings: Found): Game[];
  /** What a search looks through, beyond the verdict's own reasons. */
  searchTexts?(findings: Found): string[];
}

export function passOrFail(pass: boolean): FindingLine["mark"] {
  return pass ? "pass" : "fail";
}

/** As in " (2 yes, 1 no)"; empty for a single vote. */
export function votesInBrackets({ votes: { yes, no } }: DecidedStatement): string {
  return yes + no > 1 ? ` (${yes} yes, ${no} no)` : "";
}
