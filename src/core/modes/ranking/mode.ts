import type { CheckResult } from "../../checks/check";
import type { RowContent } from "../../datasets/row";
import {
  judgesOf,
  type Judging,
  type Mode,
  type Sample,
  type SuiteHints,
} from "../../judging/mode";
import { sampleSpread } from "../../judging/scoring";
import type { Verdict } from "../../runs/verdict";
import { plural } from "../../runs/wording";
import { meanOrNull } from "../../stats/describe";
import type { JudgingSettings } from "../../suite/settings";
import { quoteAll } from "../../text";
import { assessCandidate } from "./assessment";
import { byScores } from "./by-scores";
import type { RankingFindings } from "./findings";
import type { Entrant } from "./method";
import { roundRobin } from "./round-robin";
import { rankOutputs } from "./standings";
import { rankingWarnings } from "./warnings";

const FEWEST_OUTPUTS = 2;
const MOST_OUTPUTS = 32;

function objection({ outputs = {} }: RowContent, { ranking }: SuiteHints): string | undefined {
  const names = Object.keys(outputs);
  const count =
    `This row has ${plural(names.length, "output")}, and ranking takes ` +
    `${FEWEST_OUTPUTS} to ${MOST_OUTPUTS}.`;
  if (names.length < FEWEST_OUTPUTS) {
    return `${count} Write them as "outputs": {"old": "…", "new": "…"}.`;
  }
  if (names.length > MOST_OUTPUTS) {
    return `${count} Split it into rows that have an output in common.`;
  }
  if (ranking?.candidate === undefined || names.includes(ranking.candidate)) return undefined;
  return (
    `This row has no output named "${ranking.candidate}", the candidate; it has ` +
    `${quoteAll(names)}. Add that output, or change ranking.candidate in the suite.`
  );
}

function prepare(settings: JudgingSettings): Judging {
  const method = (settings.ranking?.method === "pointwise" ? byScores : roundRobin)(settings);
  const candidateIn = ({ outputs = {} }: RowContent): string =>
    settings.ranking?.candidate ?? Object.keys(outputs).at(-1) ?? "";

  function entrantsOf({ outputs = {} }: RowContent, checks: CheckResult[]): Entrant[] {
    const failures = checks.filter(({ pass }) => !pass);
    return Object.entries(outputs).map(([name, text]) => {
      const failedChecks = failures.flatMap((check) => (check.output === name ? check.name : []));
      const judged = failedChecks.length === 0 || settings.judgeFailedRows === true;
      return { name, text, failedChecks, judged };
    });
  }

  function verdict(row: RowContent, samples: Sample<unknown>[], checks: CheckResult[]): Verdict {
    const entrants = entrantsOf(row, checks);
    const rank = (drawn: Sample<unknown>[]): RankingFindings =>
      rankOutputs(entrants, method.play(row, entrants, drawn), candidateIn(row));
    const findings = rank(samples);
    const judges = judgesOf(samples);
    // Checks and equal texts can settle a row without a call.
    const asked = samples.filter(({ replies }) => replies.length > 0);
    const judgments = asked.map((sample) => ({
      sample: sample.number,
      ...assessCandidate(samples.length === 1 ? findings : rank([sample]), settings),
    }));
    const agreements = findings.games.flatMap(({ orderAgreement }) => orderAgreement ?? []);
    return {
      ...assessCandidate(findings, settings),
      judges,
      samples: sampleSpread(
        judgments.map(({ score }) => score),
        asked.length === 0 ? 0 : settings.samples,
      ),
      judgments,
      warnings: rankingWarnings(row, findings, judges),
      notes: [],
      orderAgreement: meanOrNull(agreements) ?? undefined,
      findings,
    };
  }

  return {
    questions: (row, checks) => method.questions(row, entrantsOf(row, checks)),
    verdict,
    candidate: (row) => row.outputs?.[candidateIn(row)],
    checkedAnswers: ({ outputs = {} }) =>
      Object.entries(outputs).map(([name, text]) => ({ name, text })),
  };
}

export const ranking: Mode = {
  name: "ranking",
  promptVersion: 1,
  defaultCriteria: ["helpfulness"],
  requires: ["input", "outputs"],
  objection,
  suits: (row) => row.outputs !== undefined,
  prepare,
};
