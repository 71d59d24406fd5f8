import * as z from "zod";
import type { CheckResult } from "../../checks/check";
import { inputText, referencesOf, type RowContent } from "../../datasets/row";
import {
  type Answers,
  defineMode,
  judgesOf,
  type Judging,
  type Sample,
  type Slot,
} from "../../judging/mode";
import { COMMON_FIELDS, listField } from "../../judging/request-fields";
import { overLimit } from "../../judging/row-limits";
import { sampleSpread } from "../../judging/scoring";
import type { CommonSettings } from "../../judging/settings";
import type { RowError, Verdict } from "../../runs/verdict";
import { plural } from "../../runs/wording";
import { meanOrNull, sum } from "../../stats/describe";
import { leaderboardOf } from "../../stats/leaderboard";
import { quoteAll } from "../../text";
import { assessCandidate, rankingWarnings, rankOutputs } from "./assessment";
import { byScores } from "./by-scores";
import { rankingFindings, type RankingFindings } from "./findings";
import type { Entrant } from "./method";
import { roundRobin } from "./round-robin";
import { type RankingSettings, rankingSuite } from "./suite-keys";

const FEWEST_OUTPUTS = 2;
const MOST_OUTPUTS = 32;
/** Each request repeats the row's input, and each is hashed, sent and stored. */
const MAX_REQUEST_CHARACTERS = 30_000_000;

function objection({ outputs = {} }: RowContent, { ranking }: RankingSettings): string | undefined {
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

function requestsOverLimit(
  row: RowContent,
  settings: CommonSettings & RankingSettings,
): RowError | undefined {
  const answers = Object.values(row.outputs ?? {});
  const lengthOf = (texts: string[]): number => sum(texts.map(({ length }) => length));
  const background = lengthOf([inputText(row), ...(row.contexts ?? []), ...referencesOf(row)]);
  const alone = settings.ranking?.method === "pointwise";
  const showings = alone ? 1 : (answers.length - 1) * (settings.bothOrders ? 2 : 1);
  const requests = (answers.length * showings) / (alone ? 1 : 2);
  return overLimit(
    requests * background + showings * lengthOf(answers),
    MAX_REQUEST_CHARACTERS,
    `characters to send in its ${plural(requests, "request")}`,
    "Rank fewer outputs in a row, or put ranking: { method: pointwise } in the suite.",
  );
}

function candidateIn({ outputs = {} }: RowContent, { ranking }: RankingSettings): string {
  return ranking?.candidate ?? Object.keys(outputs).at(-1) ?? "";
}

function answers(settings: RankingSettings): Answers {
  const slot: Slot = {
    read: (row) => row.outputs?.[candidateIn(row, settings)] ?? "",
    write: (row, answer) => ({
      ...row,
      outputs: { ...row.outputs, [candidateIn(row, settings)]: answer },
    }),
  };
  if (settings.ranking?.method === "pointwise") return { slot: () => slot };
  return { slot: () => slot, rivals: ({ outputs = {} }) => Object.values(outputs) };
}

function prepare(settings: CommonSettings & RankingSettings): Judging {
  const method = (settings.ranking?.method === "pointwise" ? byScores : roundRobin)(settings);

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
      rankOutputs(entrants, method.play(row, entrants, drawn), candidateIn(row, settings));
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
    overLimit: (row) => requestsOverLimit(row, settings),
    candidate: (row) => row.outputs?.[candidateIn(row, settings)],
    checkedAnswers: ({ outputs = {} }) =>
      Object.entries(outputs).map(([name, text]) => ({ name, text })),
  };
}

export const ranking = defineMode({
  name: "ranking",
  promptVersion: 1,
  verdictKind: "place",
  suite: rankingSuite,
  rows: {
    priority: 50,
    suits: (row) => row.outputs !== undefined,
    requires: ["input", "outputs"],
    objection,
    requestFields: {
      ...COMMON_FIELDS,
      outputs: z.union([z.record(z.string(), z.unknown()), listField], "must map names to answers"),
    },
  },
  criteria: { kind: "grades", defaults: ["helpfulness"] },
  prepare,
  answers,
  findings: rankingFindings,
  summarise: (scored) => ({
    leaderboard: leaderboardOf(
      scored.map(({ games }) => games).filter((games) => games !== undefined),
    ),
    candidates: [...new Set(scored.flatMap(({ place }) => place?.candidate ?? []))],
  }),
});
