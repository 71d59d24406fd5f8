import { familyOf, inputsDiffer, type Matchable, matchRows } from "../../datasets/match-rows";
import { byTime, type LabelBook, type LabelLine } from "./label-lines";

/** A row's lines in the file. They may bear an id that it had before rows were moved. */
export interface RowLines {
  /** For the output that it has now. */
  own?: LabelLine;
  /** The newest label of an output that it had before. */
  stale?: LabelLine;
}

/**
 * Gives each row its lines, by its id. `rows` are in file order, and the `hash` of each is its
 * `outputHash`. Rows that share an input must be given together.
 */
export function matchLabels(
  book: LabelBook,
  rows: Matchable[],
  hasEveryRow: boolean,
): Map<string, RowLines> {
  const lines = [...book.rows.values()]
    .flatMap((byOutput) => [...byOutput.values()])
    .sort((first, second) => byTime(second, first))
    .map((line) => ({ id: line.id, hash: line.output, inputHash: line.inputHash, line }));
  const outputOf = ({ id, hash }: Matchable): string => `${hash} ${familyOf(id)}`;
  const inputsOf = ({ id, inputHash }: Matchable): string => `${inputHash} ${familyOf(id)}`;
  const outputs = new Set(rows.map(outputOf));
  const found = new Map(rows.map(({ id }): [string, RowLines] => [id, {}]));

  // Only lines of a row's very output compete for it, so the inputs cannot outweigh that.
  const linesByOutput = groupBy(lines, outputOf);
  for (const [output, alike] of groupBy(rows, outputOf)) {
    for (const [row, old] of matchRows(linesByOutput.get(output) ?? [], alike)) {
      const mayBeAnother = !hasEveryRow && row.id !== old.id && inputsDiffer(row, old);
      if (!mayBeAnother) found.set(row.id, { own: old.line });
    }
  }

  const earlier = lines.filter(
    (old) => !outputs.has(outputOf(old)) && old.line.label !== null && old.line.label !== "skip",
  );
  const byInputs = groupBy(rows, inputsOf);
  for (const [row, old] of matchRows(earlier, rows)) {
    // A row that was never labelled must not show what was said of another answer to its question.
    const isOnlyHeir = old.inputHash !== undefined && byInputs.get(inputsOf(old))?.length === 1;
    if (row.id === old.id || (isOnlyHeir && !inputsDiffer(row, old))) {
      found.set(row.id, { ...found.get(row.id), stale: old.line });
    }
  }
  return found;
}

/** The id under which a row's next line replaces its own last one, and no other row's. */
export function idToLabel(book: LabelBook, row: Matchable, { own }: RowLines = {}): string {
  if (own) return own.id;
  let { id } = row;
  for (let count = 2; book.rows.get(id)?.has(row.hash); count++) {
    id = `${familyOf(row.id)}#${count}`;
  }
  return id;
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
