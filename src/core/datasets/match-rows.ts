export interface Matchable {
  id: string;
  hash: string;
  /** Of all but the answers, where it is known. */
  inputHash?: string;
  variablesHash?: string;
  labelHash?: string;
}

/** Rows with one input, or one id, are numbered by their order: `id`, `id#2` and so on. */
export function familyOf(id: string): string {
  return id.replace(/#\d+$/, "");
}

type Key = (row: Matchable) => string | undefined;

const MADE_UP_ID = /^[0-9a-f]{12}$/;

export function hasMadeUpId({ id }: Matchable): boolean {
  return MADE_UP_ID.test(familyOf(id));
}

/** From the surest to the least sure. An undefined key matches nothing. */
const BY_CONTENT: Key[] = [
  // Rows that differ only in a prompt's variables have one hash.
  ({ id, hash, inputHash }) => inputHash && `${hash} ${inputHash} ${id}`,
  ({ id, hash, inputHash }) => inputHash && `${hash} ${inputHash} ${familyOf(id)}`,
  ({ id, hash }) => `${hash} ${id}`,
  ({ id, hash }) => `${hash} ${familyOf(id)}`,
];
const BY_NAME: Key[] = [
  ({ id, inputHash }) => inputHash && `${inputHash} ${id}`,
  ({ id, inputHash }) => inputHash && `${inputHash} ${familyOf(id)}`,
  ({ id }) => id,
  // An author's own ids may be numbered too, and then name different rows.
  (row) => (hasMadeUpId(row) ? familyOf(row.id) : undefined),
];

/**
 * Tells which earlier row each row is. Numbers shift when rows with one input are moved, added or
 * deleted, so those rows are told apart by their content first. Both lists are in file order.
 */
export function matchRows<Old extends Matchable, Now extends Matchable>(
  before: readonly Old[],
  after: readonly Now[],
): Map<Now, Old> {
  const matches = new Map<Now, Old>();
  let [oldRows, newRows] = [before, after];
  for (const step of [...BY_CONTENT, "neighbour" as const, ...BY_NAME]) {
    if (oldRows.length === 0 || newRows.length === 0) break;
    const keyOf = step === "neighbour" ? byNeighbour(before, after, matches) : step;
    const free = new Map<string | undefined, Old[]>();
    for (const row of oldRows.toReversed()) {
      const key = keyOf(row);
      const group = free.get(key);
      if (group) group.push(row);
      else if (key) free.set(key, [row]);
    }
    for (const row of newRows) {
      const old = free.get(keyOf(row))?.pop();
      if (old) matches.set(row, old);
    }
    const taken = new Set(matches.values());
    oldRows = oldRows.filter((row) => !taken.has(row));
    newRows = newRows.filter((row) => !matches.has(row));
  }
  return matches;
}

/**
 * An insertion or a deletion shifts the numbers of all later rows, but an edited row still follows
 * the same unchanged one. Where as many rows follow it as before, they pair in order.
 */
function byNeighbour(
  before: readonly Matchable[],
  after: readonly Matchable[],
  matches: ReadonlyMap<Matchable, Matchable>,
): Key {
  const earlier = new Map(matches);
  for (const old of matches.values()) earlier.set(old, old);
  const keys = new Map<Matchable, string>();
  const surplus = new Map<string, number>();
  for (const [rows, count] of [
    [before, -1],
    [after, 1],
  ] as const) {
    let neighbour = "";
    for (const row of rows) {
      const old = earlier.get(row);
      if (old) neighbour = old.id;
      if (old || !hasMadeUpId(row)) continue;
      const key = `${familyOf(row.id)} ${row.inputHash} ${neighbour}`;
      keys.set(row, key);
      surplus.set(key, (surplus.get(key) ?? 0) + count);
    }
  }
  return (row) => (surplus.get(keys.get(row) ?? "") === 0 ? keys.get(row) : undefined);
}

/** Whether both rows say what they ask, and it differs. */
export function inputsDiffer(one: Matchable, other: Matchable): boolean {
  return Boolean(one.inputHash && other.inputHash) && one.inputHash !== other.inputHash;
}

/**
 * The earlier rows under the ids that they have now, so that what follows can go by id. A row that
 * is gone keeps its id, with a mark if another row has taken that.
 */
export function underCurrentIds<Old extends Matchable, Now extends Matchable>(
  before: readonly Old[],
  after: readonly Now[],
  matches = matchRows(before, after),
): Old[] {
  const current = new Map(Array.from(matches, ([row, old]) => [old, row.id]));
  const taken = new Set(matches.size < before.length ? after.map(({ id }) => id) : []);
  return before.map((old) => {
    const id = current.get(old) ?? (taken.has(old.id) ? `${old.id} (deleted)` : old.id);
    return id === old.id ? old : { ...old, id };
  });
}

/** Whether a verdict on the one row holds for the other. */
export function readsAlike(one: Matchable | undefined, other: Matchable): boolean {
  if (one?.hash !== other.hash || inputsDiffer(one, other)) return false;
  return agree(one.variablesHash, other.variablesHash) && agree(one.labelHash, other.labelHash);
}

/** A run keeps only the hashes that its verdicts depend on. */
function agree(own: string | undefined, others: string | undefined): boolean {
  return own === undefined || others === undefined || own === others;
}
