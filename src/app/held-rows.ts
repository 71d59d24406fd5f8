import type { DatasetEntry, RowPlace } from "../core/datasets/row";

const MOST_CHARACTERS = 4_000_000;

/**
 * Keeps the rows of a small run as they stream past, so that it needs no second reading and is
 * safe from a save while it goes on. A large run holds nothing, and streams its rows again.
 */
export class HeldRows {
  entries: DatasetEntry[] | undefined = [];
  private characters = 0;

  constructor(private readonly select: (row: RowPlace) => boolean = () => true) {}

  async *from(entries: AsyncIterable<DatasetEntry>): AsyncGenerator<DatasetEntry> {
    for await (const entry of entries) {
      if (this.entries && this.select(entry)) {
        this.entries.push(entry);
        this.characters += JSON.stringify(entry).length;
        if (this.characters > MOST_CHARACTERS) this.entries = undefined;
      }
      yield entry;
    }
  }
}
