import type { RunView } from "../../../app";
import type { Change, Comparison } from "../../../core/compare/comparison";
import {
  describeChange,
  describeDoubt,
  describePairing,
  describeStop,
  formatChange,
  formatMove,
  type Unit,
  unitOf,
  VERDICT_MARKS,
} from "../../../core/compare/wording";
import { titledMetrics } from "../../../core/metrics/metrics";
import { MODES } from "../../../core/modes/modes";
import type { RunHeader } from "../../../core/runs/run";
import { plural } from "../../../core/runs/wording";
import { describeTarget } from "../../../core/targets/variant";
import { excerpt } from "../../../core/text";
import { listed, paragraphs } from "../../output/listing";
import { offlineLines, runTitle } from "../../output/run-heading";
import { plain, styled } from "../../output/terminal";
import { lineDiff } from "../../output/text-diff";
import { movedLines, unpairedLines } from "./moved-rows";

const TAGS_SHOWN = 12;
const METRIC_SCALE = { min: 0, max: 1 };

type NamedChange = [name: string, change: Change, unit: Unit];

/** The verdict first, then where the change lies, then the rows and the prompt. */
export async function describeComparison(
  comparison: Comparison,
  base: RunView,
  next: RunView,
): Promise<string> {
  const { settings } = next.header;
  const sections = [
    [runTitle(next.header), ...offlineLines(settings)],
    headline(comparison),
    comparison.warnings.map(({ message }) => styled("yellow", `⚠ ${plain(message)}`)),
    figures(comparison, next.header),
    tagChanges(comparison),
    await movedLines(comparison, base, next),
    unpairedLines(comparison),
    subjectChanges(base.header, next.header),
    [styled("dim", `Base run ${comparison.baseRunId} → new run ${comparison.newRunId}`)],
  ];
  return paragraphs(sections);
}

function headline(comparison: Comparison): string[] {
  const { verdict, before, after, settings } = comparison;
  const answer = styled(
    "bold",
    `${VERDICT_MARKS[verdict]} ${describeChange(comparison, MODES[comparison.settings.mode])}`,
  );
  const means =
    before === null || after === null
      ? ""
      : formatMove({ before, after }, unitOf(MODES[settings.mode], settings.scale));
  return [
    `${answer}   ${means}`.trimEnd(),
    describeStop(comparison),
    describePairing(comparison),
    describeDoubt(comparison),
  ].filter((line) => line !== undefined);
}

function figures({ passRate, criteria, metrics }: Comparison, { settings }: RunHeader): string[] {
  const changes: NamedChange[] = passRate ? [["Pass rate", passRate, "share"]] : [];
  for (const [name, change] of Object.entries(criteria)) {
    const { scale } = settings.criteria.find((criterion) => criterion.name === name) ?? settings;
    changes.push([name, change, unitOf(MODES[settings.mode], scale)]);
  }
  for (const [name, change] of titledMetrics(metrics)) changes.push([name, change, METRIC_SCALE]);
  return table(changes);
}

function tagChanges({ tags, settings }: Comparison): string[] {
  const shown = tags
    .slice(0, TAGS_SHOWN)
    .map((change): NamedChange => [
      change.tag,
      change,
      unitOf(MODES[settings.mode], settings.scale),
    ]);
  return listed("By tag", table(shown), tags.length - TAGS_SHOWN);
}

function table(changes: NamedChange[]): string[] {
  const rows = changes.map(([name, change, unit]) => [
    plain(excerpt(name, 30)),
    formatMove(change, unit),
    formatChange(change, unit),
    styled("dim", plural(change.rows, "row")),
  ]);
  const width = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(width(column)))
      .join("  ")
      .trimEnd(),
  );
}

function subjectChanges({ subject: old }: RunHeader, { subject: now }: RunHeader): string[] {
  const [before, after] = [old, now].map((subject) =>
    subject ? describeTarget(subject.target) : "the dataset's outputs",
  );
  const target = before === after ? [] : [plain(`Target: ${before} → ${after}`)];
  const paths = new Set([old?.prompt?.path, now?.prompt?.path].filter(Boolean));
  const diff = lineDiff(old?.prompt?.text ?? "", now?.prompt?.text ?? "");
  return [...target, ...listed(plain(`Prompt ${[...paths].join(" → ")}`), diff, 0)];
}
