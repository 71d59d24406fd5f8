import type { DatasetSource, Row } from "../../core/datasets/row";
import { Columns } from "../../core/prompts/authoring/columns";
import { entriesOf } from "../datasets/inspect-dataset";

const MOST_HELD_ROWS = 1000;
const MOST_HELD_CHARACTERS = 4_000_000;
/** Rows on each side of one that had to be read again, kept so that stepping on is quick. */
const NEIGHBOURS = 50;

/** A dataset as a prompt's editor needs it: read once, with only its first rows kept. */
export class PromptRows {
  readonly columns = new Columns();
  readonly first: Row[] = [];
  private unreadable: string | undefined;
  private nearby = new Map<number, Row>();

  private constructor(private readonly source: DatasetSource) {}

  /** Once the signal is aborted, it ends with the rows that it has read. */
  static async read(source: DatasetSource, signal?: AbortSignal): Promise<PromptRows> {
    const rows = new PromptRows(source);
    let characters = 0;
    for await (const entry of entriesOf(source)) {
      if (signal?.aborted) break;
      if (entry.kind === "broken") {
        rows.unreadable ??= `${source.name}, line ${entry.line}: ${entry.message}`;
        continue;
      }
      rows.columns.add(entry);
      if (rows.first.length >= MOST_HELD_ROWS || characters > MOST_HELD_CHARACTERS) continue;
      rows.first.push(entry);
      characters += JSON.stringify(entry.fields).length;
    }
    return rows;
  }

  get name(): string {
    return this.source.name;
  }

  get count(): number {
    return this.columns.rows;
  }

  /** What to tell the user when there is no row. */
  get whyEmpty(): string {
    return this.unreadable ?? `${this.name} has no rows. Add one.`;
  }

  /** Readable rows count from 0. */
  async at(index: number): Promise<Row | undefined> {
    const held = this.first[index] ?? this.nearby.get(index);
    if (held) return held;
    const nearby = new Map<number, Row>();
    let next = 0;
    for await (const entry of entriesOf(this.source)) {
      if (entry.kind === "broken") continue;
      if (next >= index - NEIGHBOURS) nearby.set(next, entry);
      if (++next > index + NEIGHBOURS) break;
    }
    this.nearby = nearby;
    return nearby.get(index);
  }
}
