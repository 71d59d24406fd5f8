import type { RowContent } from "../../datasets/row";
import { judgesOf, type NotApplicable, type Sample } from "../../judging/mode";
import { gradeOf, nearest, sampleSpread } from "../../judging/scoring";
import type { CommonSettings, Criterion } from "../../judging/settings";
import { answerWarnings } from "../../judging/single-answer";
import type { CriterionScore, Judgment, Verdict } from "../../runs/verdict";
import { formatScore } from "../../runs/wording";
import { reaches } from "../../scale";
import { mean, sum } from "../../stats/describe";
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
  const criteria = meanScores(settings.criteria, judged, typical);
  const pass = reaches(score, settings.passMark);
  const judges = judgesOf(samples);
  return {
    score,
    pass,
    criteria: Object.fromEntries(criteria),
    feedback: typical.judgment.feedback,
    judges,
    samples: sampleSpread(sampleScores, settings.samples),
    judgments: judged.map(({ judgment }) => judgment),
    warnings: answerWarnings(row, judges, contextTexts(row)),
    notes: pass ? [...notes, ...carriedByRetrieval(criteria, settings)] : notes,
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
    const result = computed ? measure(computed, evidence, row) : gradeOf(grades, criterion);
    if (typeof result === "string") findings.notApplicable[criterion.name] = result;
    else scores.set(criterion.name, result);
  }
  const score = weightedMean(scores, settings.criteria);
  if (score === undefined) return { scores, findings };
  const judgment = {
    sample: sample.number,
    score,
    pass: reaches(score, settings.passMark),
    criteria: Object.fromEntries(scores),
    feedback: [...describeFaults(evidence), reply.feedback ?? ""].join(" ").trim() || undefined,
  };
  return { scores, findings, judgment };
}

/** A criterion without a score drops out, and its weight with it. */
function weightedMean(scores: Scores, criteria: Criterion[]): number | undefined {
  const parts = criteria.flatMap(({ name, weight }) => {
    const entry = scores.get(name);
    return entry ? { weight, share: weight * entry.score } : [];
  });
  if (parts.length === 0) return undefined;
  return sum(parts.map(({ share }) => share)) / sum(parts.map(({ weight }) => weight));
}

/** Each criterion's mean over the samples in which it applies. */
function meanScores(criteria: Criterion[], readings: Reading[], typical: Reading): Scores {
  const means: Scores = new Map();
  for (const { name } of criteria) {
    const entries = readings.flatMap(({ scores }) => scores.get(name) ?? []);
    const reason = (typical.scores.get(name) ?? entries[0])?.reason;
    if (reason === undefined) continue;
    means.set(name, { score: mean(entries.map(({ score }) => score)), reason });
  }
  return means;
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
function carriedByRetrieval(scores: Scores, settings: CommonSettings): string[] {
  const ofAnswer = settings.criteria.filter((criterion) => !isAboutRetrieval(criterion));
  const score = weightedMean(scores, ofAnswer);
  if (score === undefined || reaches(score, settings.passMark)) return [];
  const shown = formatScore(score, settings.scale);
  return [`This row passes thanks to its retrieval: the answer alone scores ${shown}.`];
}

function contextTexts({ contexts = [] }: RowContent): Record<string, string> {
  return Object.fromEntries(contexts.map((text, at) => [`context ${at + 1}`, text]));
}
