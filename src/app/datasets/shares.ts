import { inputText, type Row } from "../../core/datasets/row";
import { seededOrder } from "../../core/datasets/subset";
import { digest } from "../../core/hash";

export interface Share {
  name: string;
  share: number;
}

/** Equal for rows that ask the same thing, whatever their letter case and spacing. */
export function inputKey({ content, hash }: Row): string {
  const input = inputText(content).trim().replace(/\s+/g, " ").toLowerCase();
  return input === "" ? hash : digest(input);
}

/** Rows with one input stay together: apart, they would leak from training into a test. */
export function shareOut<Item extends { inputKey: string }>(
  rows: Item[],
  shares: Share[],
  seed: number,
): { name: string; rows: Item[] }[] {
  const sizes = new Map<string, number>();
  for (const row of rows) sizes.set(row.inputKey, (sizes.get(row.inputKey) ?? 0) + 1);
  const groups = Array.from(sizes, ([id, size]) => ({ id, size }));

  const whole = shares.reduce((sum, { share }) => sum + share, 0);
  let shared = 0;
  const ends = shares.map(({ share }) => ((shared += share) / whole) * rows.length);

  // The shuffled groups lie end to end, and each goes to the part that holds its middle.
  const partOf = new Map<string, number>();
  let start = 0;
  for (const { id, size } of seededOrder(groups, seed)) {
    const part = ends.findIndex((end) => start + size / 2 < end);
    partOf.set(id, part);
    start += size;
  }
  return shares.map(({ name }, part) => ({
    name,
    rows: rows.filter((row) => partOf.get(row.inputKey) === part),
  }));
}
