import type { RowPlace } from "../../core/datasets/row";

export interface SeenRow extends RowPlace {
  /** The row's lines; empty where the text is not available, or tells no row from the next. */
  text: string;
}

export interface FollowedRow extends SeenRow {
  /** The ids under which the row was judged before an edit changed its identity, newest first. */
  pastIds: string[];
}

/** Comparing every pair of rows is for a few edits made together, not for a rewritten file. */
const MOST_COMPARISONS = 400;

const KEYS: ((row: RowPlace) => string)[] = [
  (row) => `${row.hash} ${row.id}`,
  (row) => row.hash,
  (row) => row.id,
];

export function withTexts(rows: RowPlace[], whole: string): SeenRow[] {
  const lines = whole.split("\n");
  return rows.map(({ id, hash, inputHash, variablesHash, labelHash, line, endLine }, index) => {
    const sharesLine = rows[index - 1]?.line === line || rows[index + 1]?.line === line;
    const text = sharesLine ? "" : lines.slice(line - 1, endLine).join("\n");
    return { id, hash, inputHash, variablesHash, labelHash, line, endLine, text };
  });
}

/** Tells which row each row used to be, although editing its input may have changed its id. */
export function followRows(
  before: FollowedRow[],
  after: SeenRow[],
  wasJudged: (id: string) => boolean,
): FollowedRow[] {
  // An edit leaves most of a long file as it was, so only what lies between needs pairing.
  const head = sameAtStart(before, after);
  const tail = sameAtStart(before.slice(head).reverse(), after.slice(head).reverse());
  const oldRows = before.slice(head, before.length - tail);
  const newRows = after.slice(head, after.length - tail);
  const origins: Origins = new Map();
  for (const key of KEYS) pairByKey(oldRows, newRows, key, origins);
  pairByPosition(oldRows, newRows, origins);

  function originOf(row: SeenRow, index: number): FollowedRow | undefined {
    if (index < head) return before[index];
    return index < after.length - tail ? origins.get(row) : before.at(index - after.length);
  }
  return after.map((row, index) => {
    const { id, hash, inputHash, variablesHash, labelHash, line, endLine, text } = row;
    const origin = originOf(row, index);
    const ids = origin ? [origin.id, ...origin.pastIds] : [];
    const pastIds = ids.filter((past) => past !== id && wasJudged(past));
    return { id, hash, inputHash, variablesHash, labelHash, line, endLine, text, pastIds };
  });
}

function sameAtStart(before: RowPlace[], after: RowPlace[]): number {
  const first = after.findIndex(
    ({ id, hash }, index) => id !== before[index]?.id || hash !== before[index].hash,
  );
  return first < 0 ? after.length : first;
}

type Origins = Map<SeenRow, FollowedRow>;

function pairByKey(
  before: FollowedRow[],
  after: SeenRow[],
  key: (row: RowPlace) => string,
  origins: Origins,
): void {
  const taken = new Set(origins.values());
  const free = new Map<string, FollowedRow[]>();
  for (const row of before.toReversed()) {
    if (!taken.has(row)) append(free, key(row), row);
  }
  for (const row of after) {
    const origin = origins.has(row) ? undefined : free.get(key(row))?.pop();
    if (origin) origins.set(row, origin);
  }
}

/** A row that appears where another vanished, below the same neighbour, is that row edited. */
function pairByPosition(before: FollowedRow[], after: SeenRow[], origins: Origins): void {
  const taken = new Set(origins.values());
  const vanished = groupBelowNeighbour(before, (row) => (taken.has(row) ? row : undefined));
  const appeared = groupBelowNeighbour(after, (row) => origins.get(row));

  for (const [neighbour, newRows] of appeared) {
    const oldRows = vanished.get(neighbour) ?? [];
    if (oldRows.length === newRows.length) {
      newRows.forEach((row, index) => origins.set(row, oldRows[index] as FollowedRow));
    } else if (oldRows.length * newRows.length <= MOST_COMPARISONS) {
      pairByLikeness(oldRows, newRows, origins);
    }
  }
}

function groupBelowNeighbour<Row>(
  rows: Row[],
  originOf: (row: Row) => FollowedRow | undefined,
): Map<FollowedRow | undefined, Row[]> {
  const groups = new Map<FollowedRow | undefined, Row[]>();
  let neighbour: FollowedRow | undefined;
  for (const row of rows) {
    const origin = originOf(row);
    if (origin) neighbour = origin;
    else append(groups, neighbour, row);
  }
  return groups;
}

function pairByLikeness(oldRows: FollowedRow[], newRows: SeenRow[], origins: Origins): void {
  const pairs = oldRows
    .flatMap((old) => newRows.map((row) => ({ old, row, likeness: likeness(old.text, row.text) })))
    .filter((pair) => pair.likeness > 0.5)
    .sort((one, other) => other.likeness - one.likeness);
  const taken = new Set<FollowedRow>();
  for (const { old, row } of pairs) {
    if (taken.has(old) || origins.has(row)) continue;
    taken.add(old);
    origins.set(row, old);
  }
}

/** The share of the shorter text that the two have in common at their start and end. */
function likeness(one: string, other: string): number {
  const length = Math.min(one.length, other.length);
  let start = 0;
  while (start < length && one[start] === other[start]) start++;
  let end = 0;
  while (start + end < length && one.at(-1 - end) === other.at(-1 - end)) end++;
  return length === 0 ? 0 : (start + end) / length;
}

function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
