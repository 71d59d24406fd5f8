import type { RowContent } from "../../datasets/row";
import { judgesOf, type NotApplicable, type Sample } from "../../judging/mode";
import { resultAt, sampleSpread } from "../../judging/scoring";
import type { CommonSettings } from "../../judging/settings";
import { answerWarnings } from "../../judging/single-answer";
import type { Assessment, Verdict } from "../../runs/verdict";
import { mean } from "../../stats/describe";
import type { RubricFindings, StatementFinding, Votes } from "./findings";
import type { RubricReply, StatementAnswer } from "./reply";
import { type IdentifiedStatement, statementsFor } from "./statements";
import type { RubricSettings } from "./suite-keys";
import { describeNotApplicable, describeUnmet, type InapplicableStatement } from "./wording";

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

function applies({ applicable }: StatementAnswer): boolean {
  return applicable !== false;
}

/** A statement is left out only if most samples say that it does not apply. */
function votesToLeaveOut(answers: StatementAnswer[]): Votes {
  const no = answers.filter(applies).length;
  return { yes: answers.length - no, no };
}

interface Decided {
  statements: StatementFinding[];
  notApplicable: InapplicableStatement[];
}

function decide(asked: IdentifiedStatement[], samples: Samples): Decided {
  const decided: Decided = { statements: [], notApplicable: [] };
  for (const { id, text } of asked) {
    const given = answersTo(id, samples);
    if (isCarried(votesToLeaveOut(given))) {
      const reason = given.find((answer) => !applies(answer))?.reason ?? "";
      decided.notApplicable.push({ id, text, reason });
      continue;
    }
    const answers = given.filter(applies);
    const votes = countVotes(answers);
    const met = isCarried(votes);
    const reason = answers.find((answer) => answer.met === met)?.reason ?? "";
    decided.statements.push({ id, text, met, votes, reason });
  }
  return decided;
}

function assess(statements: StatementFinding[], settings: CommonSettings): Assessment {
  const criteria = Object.fromEntries(
    statements.map(({ id, met, reason }) => [id, { score: Number(met), reason }]),
  );
  return { ...resultAt(mean(statements.map(({ met }) => Number(met))), settings), criteria };
}

/** How many of the `left` samples the row is certain to need. */
export function samplesNeeded(
  row: RowContent,
  samples: Samples,
  left: number,
  settings: CommonSettings & RubricSettings,
): number {
  if (!settings.stopWhenSettled) return left;
  const tallies = statementsFor(row, settings).flatMap(({ id, allowNotApplicable }) => {
    const answers = answersTo(id, samples);
    const onMet = countVotes(answers.filter(applies));
    if (!allowNotApplicable) return [onMet];
    const onLeavingOut = votesToLeaveOut(answers);
    return isCarried(onLeavingOut) ? [onLeavingOut] : [onLeavingOut, onMet];
  });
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
): Verdict | NotApplicable {
  const asked = statementsFor(row, settings);
  const { statements, notApplicable } = decide(asked, samples);
  const leftOut = notApplicable.map(describeNotApplicable);
  if (statements.length === 0) return { notApplicable: leftOut.join(" ") };
  const judgments = samples.flatMap((sample) => {
    const own = decide(asked, [sample]).statements;
    return own.length > 0 ? { sample: sample.number, ...assess(own, settings) } : [];
  });
  const judges = judgesOf(samples);
  const findings: RubricFindings = { mode: "rubric", statements };
  return {
    ...assess(statements, settings),
    ...(notApplicable.length > 0 && {
      inapplicable: Object.fromEntries(notApplicable.map(({ id, reason }) => [id, reason])),
    }),
    feedback: describeUnmet(statements),
    judges,
    samples: sampleSpread(
      judgments.map(({ score }) => score),
      settings.samples,
    ),
    judgments,
    warnings: answerWarnings(row, judges),
    notes: [...leftOut, ...stopNotes(row, samples, settings)],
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
