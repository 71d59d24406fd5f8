import type { RunView } from "../../../app";
import type { Comparison } from "../../../core/compare/comparison";
import type { RunHeader } from "../../../core/runs/run";
import { plural } from "../../../core/runs/wording";
import { describeTarget } from "../../../core/targets/variant";
import { excerpt } from "../../../core/text";
import {
  type ChangeRow,
  comparisonModel,
  type ComparisonModel,
} from "../../../core/view-models/comparison";
import { listed, paragraphs } from "../../output/listing";
import { offlineLines, runTitle } from "../../output/run-heading";
import { plain, styled } from "../../output/terminal";
import { lineDiff } from "../../output/text-diff";
import { movedLines, unpairedLines } from "./moved-rows";

const TAGS_SHOWN = 12;

/** The verdict first, then where the change lies, then the rows and the prompt. */
export async function describeComparison(
  comparison: Comparison,
  base: RunView,
  next: RunView,
): Promise<string> {
  const { settings } = next.header;
  const model = comparisonModel(comparison, settings);
  const sections = [
    [runTitle(next.header), ...offlineLines(settings)],
    headline(model),
    model.warnings.map((message) => styled("yellow", `⚠ ${plain(message)}`)),
    table(model.measures),
    listed("By tag", table(model.tags.slice(0, TAGS_SHOWN)), model.tags.length - TAGS_SHOWN),
    await movedLines(comparison, model.unit, base, next),
    unpairedLines(comparison),
    subjectChanges(base.header, next.header),
    [styled("dim", `Base run ${comparison.baseRunId} → new run ${comparison.newRunId}`)],
  ];
  return paragraphs(sections);
}

function headline({ mark, headline, score, stop, pairing, doubt }: ComparisonModel): string[] {
  const answer = `${styled("bold", `${mark} ${headline}`)}   ${score?.move ?? ""}`.trimEnd();
  return [answer, stop, pairing, doubt].filter((line) => line !== undefined);
}

function table(changes: ChangeRow[]): string[] {
  const rows = changes.map(({ name, move, change, rows }) => [
    plain(excerpt(name, 30)),
    move,
    change,
    styled("dim", plural(rows, "row")),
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
