import { rowChange, type RunView } from "../../../app";
import type { Comparison, MovedRow, UnpairedRow } from "../../../core/compare/comparison";
import { describeUnpaired, formatChange, formatMove } from "../../../core/compare/wording";
import { plural, type Unit } from "../../../core/runs/wording";
import { excerpt } from "../../../core/text";
import { listed, ROWS_SHOWN } from "../../output/listing";
import { plain, styled } from "../../output/terminal";
import { wordDiff } from "../../output/text-diff";

export async function movedLines(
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
    const move = formatMove(row, unit) + (row.now ? `, now ${row.now}` : "");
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
export function unpairedLines({ unpaired }: Comparison): string[] {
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
