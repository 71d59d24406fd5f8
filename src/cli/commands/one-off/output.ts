import type { RunView } from "../../../app";
import type { FindingLine, FindingSection } from "../../../core/judging/findings";
import { describeVote } from "../../../core/jury/wording";
import { formatMetric, titledMetrics } from "../../../core/metrics/metrics";
import { readerOf, statementsIn } from "../../../core/modes/modes";
import type { RowRecord } from "../../../core/runs/run";
import type { CriterionScore, Verdict } from "../../../core/runs/verdict";
import type { RunOverview } from "../../../core/runs/view";
import {
  describeCalls,
  describeSpending,
  formatDuration,
  formatOutOf,
  formatRowScore,
  formatScore,
  WINNER_TITLES,
} from "../../../core/runs/wording";
import type { Scale } from "../../../core/scale";
import type { JudgingSettings } from "../../../core/suite/settings";
import { offlineLines, paragraphs } from "../../output/listing";
import { plain, styled } from "../../output/terminal";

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
  const { findings, feedback, warnings, notes } = verdict;
  const { scale } = settings;
  const report = findings && readerOf(findings)?.report(findings, scale);
  const title = report?.headline
    ? styled("bold", plain(report.headline))
    : headline(verdict, scale);
  const newNotes = notes.filter((note) => !report?.covers?.some((text) => note.includes(text)));
  return [
    [title, ...(feedback ? [plain(feedback)] : [])],
    warnings.map(({ message }) => warned(message)),
    criterionLines(verdict, settings),
    ...(report?.sections ?? []).map(findingLines),
    voteLines(verdict),
    ...free,
    [...sampleLines(verdict, scale), ...newNotes.map(plain)],
  ];
}

function headline({ score, pass, winner }: Verdict, scale: Scale): string {
  if (winner) return styled("bold", WINNER_TITLES[winner]);
  const figure = scale.binary ? "" : `  ${formatOutOf(score, scale)}`;
  return marked(pass, styled("bold", `${pass ? "Pass" : "Fail"}${figure}`));
}

function criterionLines(verdict: Verdict, settings: JudgingSettings): string[] {
  const { criteria, place } = verdict;
  // The standings or the statements say the same, and more.
  if (place || statementsIn(verdict)) return [];
  const width = Math.max(...Object.keys(criteria).map((name) => name.length));
  return Object.entries(criteria).flatMap(([name, criterion]) => {
    const { scale } = settings.criteria.find((one) => one.name === name) ?? settings;
    const line = `${plain(name).padEnd(width)}  ${criterionFigure(criterion, scale)}`;
    return [line, ...because(criterion.reason)];
  });
}

function criterionFigure({ score, a, b }: CriterionScore, scale: Scale): string {
  if (a === undefined || b === undefined) return formatOutOf(score, scale);
  return `A ${formatScore(a, scale)} · B ${formatScore(b, scale)}`;
}

function voteLines({ votes = [] }: Verdict): string[] {
  const lines = votes.flatMap((vote) => [
    plain(`${vote.judge}  ${describeVote(vote)}`),
    ...because(vote.reason),
  ]);
  return section("Jury", lines);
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

function sampleLines({ samples, winner, place }: Verdict, scale: Scale): string[] {
  if (samples.scores.length < 2 || place) return [];
  const describe = (score: number): string => {
    if (!winner) return formatRowScore(score, scale);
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

export function marked(pass: boolean, text: string): string {
  return `${pass ? styled("green", "✓") : styled("red", "✗")} ${text}`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [styled("bold", title), ...lines];
}

export function because(reason: string | undefined): string[] {
  return reason ? [styled("dim", `  ${plain(reason)}`)] : [];
}

export function warned(text: string): string {
  return styled("yellow", `⚠ ${plain(text)}`);
}

function findingLines({ title, lines }: FindingSection): string[] {
  const shown = lines.flatMap((line) => [styledLine(line), ...because(line.reason)]);
  return title === undefined ? shown : section(title, shown);
}

function styledLine({ text, mark }: FindingLine): string {
  if (mark === "warning") return warned(text);
  if (mark === "aside") return styled("dim", plain(text));
  return mark ? marked(mark === "pass", plain(text)) : plain(text);
}
