import type { RunView } from "../../../app/run/run-view";
import { formatMetric, titledMetrics } from "../../../core/metrics/metrics";
import type { RowRecord } from "../../../core/runs/run";
import type { CriterionScore, Verdict } from "../../../core/runs/verdict";
import type { RunOverview } from "../../../core/runs/view";
import {
  describeCalls,
  describeSpending,
  formatDuration,
  formatScore,
  WINNER_TITLES,
} from "../../../core/runs/wording";
import type { Scale } from "../../../core/scale";
import type { JudgingSettings } from "../../../core/suite/settings";
import { paragraphs } from "../../output/listing";
import { offlineLines } from "../../output/run-heading";
import { plain, styled } from "../../output/terminal";
import { because, findingSections, marked, section } from "./findings";

/** The verdict first, then what was found and why, then what it cost. */
export async function describeOneOff(view: RunView): Promise<string> {
  const overview = view.overview();
  const { settings } = overview.header;
  const [summary] = await view.list({ sort: "line", filter: "all", search: "" });
  const record = summary && (await view.detail(summary.id))?.records[0];
  const sections = [
    offlineLines(settings),
    ...(record ? recordSections(record, settings) : [["Not judged"]]),
    footer(overview),
  ];
  return paragraphs(sections);
}

function recordSections(record: RowRecord, settings: JudgingSettings): string[][] {
  const { outcome } = record;
  const free = [checkLines(record), metricLines(record)];
  if (outcome.status === "error") {
    return [[`${styled("red", "! No verdict")}  ${plain(outcome.error.message)}`], ...free];
  }
  if (outcome.status !== "scored") {
    const title = outcome.status === "skipped" ? "Not judged" : "Not applicable";
    return [[`${styled("bold", title)}  ${plain(outcome.reason)}`], ...free];
  }
  const { verdict } = outcome;
  return [
    [headline(verdict, settings.scale), ...(verdict.feedback ? [plain(verdict.feedback)] : [])],
    verdict.warnings.map(({ message }) => styled("yellow", `⚠ ${plain(message)}`)),
    criterionLines(verdict, settings),
    ...findingSections(verdict.findings, settings.scale),
    ...free,
    [...sampleLines(verdict, settings.scale), ...noteLines(verdict)],
  ];
}

/** An agent's warnings are notes too, and stand among its findings already. */
function noteLines({ notes, findings }: Verdict): string[] {
  const faults = findings?.mode === "agent" ? findings.faults : [];
  return notes.filter((note) => !faults.some(({ message }) => note.includes(message))).map(plain);
}

function headline({ score, pass, winner, findings }: Verdict, scale: Scale): string {
  if (findings?.mode === "ranking") {
    const first = findings.standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
    const result = first.length === 1 ? "ranks first" : "share first place";
    return styled("bold", plain(`${first.join(", ")} ${result}`));
  }
  if (winner) return styled("bold", WINNER_TITLES[winner]);
  const figure = `${formatScore(score, scale)} / ${scale.max}`;
  return marked(pass, styled("bold", `${pass ? "Pass" : "Fail"}  ${figure}`));
}

function criterionLines({ criteria, findings }: Verdict, settings: JudgingSettings): string[] {
  // Their findings say the same, and more.
  if (findings?.mode === "rubric" || findings?.mode === "ranking") return [];
  const width = Math.max(...Object.keys(criteria).map((name) => name.length));
  return Object.entries(criteria).flatMap(([name, criterion]) => {
    const { scale } = settings.criteria.find((one) => one.name === name) ?? settings;
    const line = `${plain(name).padEnd(width)}  ${criterionFigure(criterion, scale)}`;
    return [line, ...because(criterion.reason)];
  });
}

function criterionFigure({ score, a, b }: CriterionScore, scale: Scale): string {
  if (a === undefined || b === undefined) return `${formatScore(score, scale)} / ${scale.max}`;
  return `A ${formatScore(a, scale)} · B ${formatScore(b, scale)}`;
}

function checkLines({ checks = [] }: RowRecord): string[] {
  const lines = checks.map(({ name, pass, reason, output }) => {
    const subject = output === undefined ? name : `${output}: ${name}`;
    return marked(pass, plain(reason === undefined ? subject : `${subject}: ${reason}`));
  });
  return section("Checks", lines);
}

function metricLines({ metrics = {} }: RowRecord): string[] {
  const figures = titledMetrics(metrics).map(([title, value]) => `${title} ${formatMetric(value)}`);
  return figures.length === 0 ? [] : [figures.join(" · ")];
}

function sampleLines({ samples, winner, findings }: Verdict, scale: Scale): string[] {
  if (samples.scores.length < 2 || findings?.mode === "ranking") return [];
  const describe = (score: number): string => {
    if (!winner) return formatScore(score, scale);
    return score === 0.5 ? WINNER_TITLES.tie : WINNER_TITLES[score > 0.5 ? "b" : "a"];
  };
  return [`Samples: ${samples.scores.map(describe).join(", ")}`];
}

function footer({ header: { settings, runId }, summary, durationMs }: RunOverview): string[] {
  const facts = [
    settings.mode,
    settings.judge.model,
    ...(durationMs === null ? [] : [formatDuration(durationMs)]),
    describeCalls(summary),
    ...describeSpending(summary),
  ];
  return [plain(facts.join(" · ")), `Run ${runId}`].map((line) => styled("dim", line));
}
