import type { RowContent } from "../../datasets/row";
import { judgesOf, type Sample } from "../../judging/mode";
import { sampleSpread } from "../../judging/scoring";
import type { CommonSettings } from "../../judging/settings";
import { answerWarnings } from "../../judging/single-answer";
import type { Assessment, Verdict } from "../../runs/verdict";
import { reaches } from "../../scale";
import { mean } from "../../stats/describe";
import type { RubricFindings, StatementFinding, Votes } from "./findings";
import type { RubricReply, StatementAnswer } from "./reply";
import { type IdentifiedStatement, mergeStatements } from "./statements";
import type { RubricSettings } from "./suite-keys";
import { describeUnmet } from "./wording";

type Samples = Sample<RubricReply>[];

function answersTo(id: string, samples: Samples): StatementAnswer[] {
  return samples
    .flatMap(({ replies }) => replies)
    .flatMap(({ statements }) => statements.filter((answer) => answer.id === id));
}

function countVotes(answers: StatementAnswer[]): Votes {
  const yes = answers.filter(({ met }) => met).length;
  return { yes, no: answers.length - yes };
}

function decide({ id, text }: IdentifiedStatement, samples: Samples): StatementFinding {
  const answers = answersTo(id, samples);
  const votes = countVotes(answers);
  const met = isCarried(votes);
  const reason = answers.find((answer) => answer.met === met)?.reason ?? "";
  return { id, text, met, votes, reason };
}

function assess(statements: StatementFinding[], passMark: number): Assessment {
  const score = mean(statements.map(({ met }) => Number(met)));
  const criteria = Object.fromEntries(
    statements.map(({ id, met, reason }) => [id, { score: Number(met), reason }]),
  );
  return { score, pass: reaches(score, passMark), criteria };
}

/** How many of the `left` samples the row is certain to need. */
export function samplesNeeded(
  row: RowContent,
  samples: Samples,
  left: number,
  settings: CommonSettings & RubricSettings,
): number {
  if (!settings.stopWhenSettled) return left;
  const tallies = mergeStatements(settings.rubric, row.rubric).map(({ id }) =>
    countVotes(answersTo(id, samples)),
  );
  return samplesToSettle(tallies, { succeeded: samples.length, left, requested: settings.samples });
}

function stopNotes(
  row: RowContent,
  samples: Samples,
  settings: CommonSettings & RubricSettings,
): string[] {
  const drawn = (samples.at(-1)?.number ?? 0) + 1;
  const left = settings.samples - drawn;
  if (left === 0 || samplesNeeded(row, samples, left, settings) > 0) return [];
  return [`Every vote was settled after ${drawn} of ${settings.samples} samples.`];
}

export function rubricVerdict(
  row: RowContent,
  samples: Samples,
  settings: CommonSettings & RubricSettings,
): Verdict {
  const asked = mergeStatements(settings.rubric, row.rubric);
  const decideAll = (voters: Samples): StatementFinding[] =>
    asked.map((statement) => decide(statement, voters));
  const statements = decideAll(samples);
  const judgments = samples.map((sample) => ({
    sample: sample.number,
    ...assess(decideAll([sample]), settings.passMark),
  }));
  const judges = judgesOf(samples);
  const findings: RubricFindings = { mode: "rubric", statements };
  return {
    ...assess(statements, settings.passMark),
    feedback: describeUnmet(statements),
    judges,
    samples: sampleSpread(
      judgments.map(({ score }) => score),
      settings.samples,
    ),
    judgments,
    warnings: answerWarnings(row, judges),
    notes: stopNotes(row, samples, settings),
    findings,
  };
}

/** A tied vote fails. */
function isCarried({ yes, no }: Votes): boolean {
  return yes > no;
}

/** The fewest of the `left` votes after which the rest could no longer turn the result. */
function votesToSettle({ yes, no }: Votes, left: number): number {
  const toCarry = Math.floor((no + left - yes) / 2) + 1;
  const toFail = Math.ceil((yes + left - no) / 2);
  return Math.max(0, Math.min(toCarry, toFail));
}

/**
 * How many more samples are certain to be needed; 0 when no others could change the row. A row
 * is scored only if most of the `requested` samples succeed, so that must be settled as well.
 */
export function samplesToSettle(
  tallies: Votes[],
  { succeeded, left, requested }: { succeeded: number; left: number; requested: number },
): number {
  const toBeScored = Math.floor(requested / 2) + 1 - succeeded;
  return Math.min(
    left,
    Math.max(toBeScored, ...tallies.map((votes) => votesToSettle(votes, left))),
  );
}
