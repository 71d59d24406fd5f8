import {
  compareRuns,
  failureChanges,
  requirePair,
  rowChange,
  type RunView,
  workspaceHere,
} from "../../../app";
import { changedIncludes } from "../../../core/compare/changed-includes";
import type { Comparison, MovedRow, UnpairedRow } from "../../../core/compare/comparison";
import {
  describeUnpaired,
  formatChange,
  formatRowMove,
  withReason,
} from "../../../core/compare/wording";
import type { FailureChanges } from "../../../core/failures/report";
import type { RunHeader } from "../../../core/runs/run";
import { plural, type Unit } from "../../../core/runs/wording";
import { describeTarget } from "../../../core/targets/variant";
import { excerpt } from "../../../core/text";
import {
  type ChangeRow,
  comparisonModel,
  type ComparisonModel,
} from "../../../core/view-models/comparison";
import { describeCount, describeUnsortedRuns } from "../../../core/view-models/failures";
import {
  aligned,
  listed,
  offlineLines,
  paragraphs,
  ROWS_SHOWN,
  runTitle,
} from "../../output/listing";
import { plain, print, styled } from "../../output/terminal";
import { lineDiff, wordDiff } from "../../output/text-diff";

const TAGS_SHOWN = 12;

const JSON_FORMAT = 1;

interface CompareFlags {
  store?: string;
  json?: boolean;
}

export async function compareCommand(
  baseId: string,
  newId: string,
  { store, json }: CompareFlags,
): Promise<void> {
  const workspace = workspaceHere(store);
  const [base, next] = await requirePair(workspace, baseId, newId);
  const failures = await failureChanges(base, { workspace, run: next });
  const comparison = compareRuns(base, next);
  print(
    json
      ? JSON.stringify({ format: JSON_FORMAT, ...withReason(comparison), failures })
      : await describeComparison(comparison, base, next, failures),
  );
}

/** The verdict first, then where the change lies, then the rows and the prompt. */
async function describeComparison(
  comparison: Comparison,
  base: RunView,
  next: RunView,
  failures: FailureChanges | undefined,
): Promise<string> {
  const { settings } = next.header;
  const model = comparisonModel(comparison, settings);
  const sections = [
    [runTitle(next.header), ...offlineLines(settings)],
    headline(model),
    model.warnings.map((message) => styled("yellow", `⚠ ${plain(message)}`)),
    table([...model.measures, ...model.target]),
    failures ? failureLines(failures, comparison) : [],
    listed(
      "Classes that moved",
      table(model.classes.slice(0, TAGS_SHOWN)),
      model.classes.length - TAGS_SHOWN,
    ),
    listed("By tag", table(model.tags.slice(0, TAGS_SHOWN)), model.tags.length - TAGS_SHOWN),
    await movedLines(comparison, model.rowUnit, base, next),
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
  return aligned(rows);
}

function failureLines(changes: FailureChanges, { baseRunId, newRunId }: Comparison): string[] {
  const lines = changes.modes.map(
    ({ name, before, after }) =>
      `${plain(name)}: ${describeCount(before)} → ${describeCount(after)}`,
  );
  const unsorted = describeUnsortedRuns(changes);
  const command = `judgelens failures ${newRunId} --base ${baseRunId} --more`;
  if (unsorted) lines.push(`${unsorted} To sort them: ${command}`);
  return listed(
    `Failure modes, in the ${plural(changes.paired, "row")} that both scored`,
    lines,
    0,
  );
}

function subjectChanges({ subject: old }: RunHeader, { subject: now }: RunHeader): string[] {
  const [before, after] = [old, now].map((subject) =>
    subject ? describeTarget(subject.target) : "the dataset's outputs",
  );
  const target = before === after ? [] : [plain(`Target: ${before} → ${after}`)];
  const paths = new Set([old?.prompt?.path, now?.prompt?.path].filter(Boolean));
  const diff = lineDiff(old?.prompt?.text ?? "", now?.prompt?.text ?? "");
  const { changed, notice } = changedIncludes(old, now);
  return [
    ...target,
    ...listed(plain(`Prompt ${[...paths].join(" → ")}`), diff, 0),
    ...changed.flatMap((file) =>
      listed(plain(`Included file ${file.name}`), lineDiff(file.before, file.after), 0),
    ),
    ...(notice === undefined ? [] : [plain(notice)]),
  ];
}

async function movedLines(
  { moved }: Comparison,
  unit: Unit,
  base: RunView,
  next: RunView,
): Promise<string[]> {
  async function describeRow(row: MovedRow): Promise<string[]> {
    const change = await rowChange(base, next, row.id);
    if (!change) return [];
    const { before, after } = change;
    const [mark, colour] = row.delta > 0 ? (["▲", "green"] as const) : (["▼", "red"] as const);
    const move = formatRowMove(row, unit);
    const size = styled(colour, `${mark} ${formatChange(row, unit)}`);
    const same = before.output === after.output;
    return [
      `${size}  ${move}  line ${row.line}  ${plain(excerpt(row.preview, 60))}`,
      `    output  ${same ? "(unchanged)" : wordDiff(before.output, after.output)}`,
      styled("dim", `    before  ${plain(excerpt(before.reason, 160))}`),
      styled("dim", `    after   ${plain(excerpt(after.reason, 160))}`),
    ];
  }
  const described = await Promise.all(moved.slice(0, ROWS_SHOWN).map(describeRow));
  return listed("Moved most", described.flat(), moved.length - ROWS_SHOWN);
}

/** One line for each reason, with the first row that has it. */
function unpairedLines({ unpaired }: Comparison): string[] {
  const groups = new Map<string, { first: UnpairedRow; rows: number }>();
  for (const row of unpaired) {
    const why = describeUnpaired(row);
    const group = groups.get(why);
    if (group) group.rows++;
    else groups.set(why, { first: row, rows: 1 });
  }
  const lines = Array.from(groups, ([why, { first, rows }]) => {
    const example = plain(excerpt(first.message ?? first.preview, 80));
    const where = `${rows > 1 ? "first at " : ""}line ${first.line}`;
    return `${plural(rows, "row")} ${why}  ${styled("dim", `${where}  ${example}`)}`;
  });
  return listed("Not paired", lines, 0);
}
