import type { RowContent } from "../../datasets/row";
import { judgesOf, type NotApplicable, type Sample } from "../../judging/mode";
import {
  combineSamples,
  gradeOf,
  nearest,
  resultOfScores,
  sampleSpread,
  splitVoteNotes,
  weightedMean,
} from "../../judging/scoring";
import { type CommonSettings, type Criterion, isRequired } from "../../judging/settings";
import { answerWarnings } from "../../judging/single-answer";
import type { CriterionScore, Judgment, Verdict } from "../../runs/verdict";
import { formatScore } from "../../runs/wording";
import { reaches } from "../../scale";
import { mean } from "../../stats/describe";
import { isAboutRetrieval, measureOf } from "./criteria";
import type { RagFindings } from "./findings";
import { describeFaults, evidenceIn, measure } from "./measures";
import type { RagReply } from "./reply";

type Scores = Map<string, CriterionScore>;

/** What one sample comes to. It has no judgment where no criterion applies. */
interface Reading {
  scores: Scores;
  findings: RagFindings;
  judgment?: Judgment;
}

export function ragVerdict(
  row: RowContent,
  samples: Sample<RagReply>[],
  settings: CommonSettings,
): Verdict | NotApplicable {
  const readings = samples.map((sample) => read(sample, row, settings));
  const notes = notApplicableNotes(readings);
  const judged = readings.flatMap(({ judgment, ...rest }) =>
    judgment ? { ...rest, judgment, score: judgment.score } : [],
  );
  if (judged.length === 0) return { notApplicable: notes.join(" ") };

  const sampleScores = judged.map(({ score }) => score);
  const score = mean(sampleScores);
  // A sample that found no claims could not explain a faithfulness that the others gave.
  const most = Math.max(...judged.map(({ scores }) => scores.size));
  const fullest = judged.filter(({ scores }) => scores.size === most);
  const typical = nearest(fullest, score);
  const judgments = judged.map(({ judgment }) => judgment);
  const combined = combineSamples(judgments, typical.judgment, settings);
  notes.push(...splitVoteNotes(judgments, settings.criteria));
  const judges = judgesOf(samples);
  return {
    ...combined,
    feedback: typical.judgment.feedback,
    judges,
    samples: sampleSpread(sampleScores, settings.samples),
    judgments,
    warnings: answerWarnings(row, judges, contextTexts(row)),
    notes: combined.pass ? [...notes, ...carriedByRetrieval(combined.criteria, settings)] : notes,
    findings: typical.findings,
  };
}

function read(sample: Sample<RagReply>, row: RowContent, settings: CommonSettings): Reading {
  const [reply = {}] = sample.replies;
  const grades = { criteria: reply.criteria ?? {} };
  const evidence = evidenceIn(reply, row);
  const findings: RagFindings = { mode: "rag", ...evidence, notApplicable: {} };
  const scores: Scores = new Map();
  for (const criterion of settings.criteria) {
    const computed = measureOf(criterion.name);
    const result = computed
      ? onScale(measure(computed, evidence, row, settings.promptVersion), criterion)
      : gradeOf(grades, criterion);
    if (typeof result === "string") findings.notApplicable[criterion.name] = result;
    else scores.set(criterion.name, result);
  }
  if (scores.size === 0) return { scores, findings };
  const criteria = Object.fromEntries(scores);
  const judgment = {
    sample: sample.number,
    ...resultOfScores(criteria, settings),
    criteria,
    feedback: [...describeFaults(evidence), reply.feedback ?? ""].join(" ").trim() || undefined,
  };
  return { scores, findings, judgment };
}

/** As a binary criterion, a measure passes only if it is perfect. */
function onScale(measured: CriterionScore | string, { scale }: Criterion): CriterionScore | string {
  if (typeof measured === "string" || !scale.binary) return measured;
  return { ...measured, score: Number(reaches(measured.score, 1)) };
}

function notApplicableNotes(readings: Reading[]): string[] {
  const gaps = readings.flatMap(({ findings }) => Object.entries(findings.notApplicable));
  return [...new Map(gaps)].map(([name, why]) => {
    const count = gaps.filter(([other]) => other === name).length;
    const where = count < readings.length ? ` in ${count} of ${readings.length} samples` : "";
    return `${name.charAt(0).toUpperCase()}${name.slice(1)} is not applicable${where}: ${why}.`;
  });
}

/** Good retrieval can lift even an invented answer over the pass mark, which a reader must know. */
function carriedByRetrieval(scores: Verdict["criteria"], settings: CommonSettings): string[] {
  const ofAnswer = settings.criteria.filter((one) => !isAboutRetrieval(one) && !isRequired(one));
  const score = weightedMean(scores, ofAnswer);
  if (score === undefined || reaches(score, settings.passMark)) return [];
  const shown = formatScore(score, settings.scale);
  return [`This row passes thanks to its retrieval: the answer alone scores ${shown}.`];
}

function contextTexts({ contexts = [] }: RowContent): Record<string, string> {
  return Object.fromEntries(contexts.map((text, at) => [`context ${at + 1}`, text]));
}
