import { digest } from "../../core/hash";
import { type JsonObject, tryParseObject } from "../../core/json";
import { CACHE_FOLDERS, type CacheKind, KeyedLog, type Log } from "../keyed-log";
import { Batcher } from "./batcher";
import type { Link } from "./link";
import type { Queries } from "./queries";

const BATCH = 250;

/** One kind of cache entry, as the team has it. What is read is copied to this machine. */
export class SharedCache {
  private readonly reads: Batcher<string>;
  private readonly writes: Batcher<JsonObject>;

  constructor(
    private readonly store: string,
    private readonly kind: CacheKind,
    link: Link,
  ) {
    this.reads = new Batcher(BATCH, (keys) => link.attempt((queries) => this.copy(queries, keys)));
    this.writes = new Batcher(BATCH, (all) => link.attempt((queries) => this.insert(queries, all)));
  }

  /** Settles when every write so far has been tried. */
  get written(): Promise<void> {
    return this.writes.idle;
  }

  private async fetch(keys: Iterable<string>): Promise<void> {
    await Promise.all(new Set(Array.from(keys, (key) => this.reads.add(key))));
  }

  /** The team's entries come before this machine's own, so that everyone is served the same. */
  open(): Log {
    const [own, copies] = [this.openOwn(), this.openCopies()];
    const lacks = (key: string): boolean => copies.get(key).next().done === true;
    // With all that came before it, so that a second opinion never becomes the team's first.
    const share = (key: string): void => {
      for (const entry of own.get(key)) void this.writes.add(entry);
    };
    return {
      *get(key) {
        yield* copies.get(key);
        yield* own.get(key);
      },
      fetch: async (keys) => {
        const wanted = [...keys].filter(lacks);
        await this.fetch(wanted);
        wanted.filter(lacks).forEach(share);
      },

      put(key, entry) {
        own.put(key, entry);
        share(key);
      },
      close() {
        own.close();
        copies.close();
      },
    };
  }

  /** Uploads all of this machine's own entries. Gives how many the team lacked. */
  async push(queries: Queries): Promise<number> {
    let added = 0;
    const batch: JsonObject[] = [];
    for await (const entry of this.openOwn().entries()) {
      if (batch.push(entry) === BATCH) added += await this.insert(queries, batch.splice(0));
    }
    return added + (await this.insert(queries, batch));
  }

  private async insert(queries: Queries, entries: JsonObject[]): Promise<number> {
    // In one order for every writer, or two could deadlock. The sort keeps a key's own order.
    const sorted = entries.toSorted((one, other) => compare(String(one.key), String(other.key)));
    const texts = sorted.map((entry) => JSON.stringify(entry));
    const added = await queries.query(
      `INSERT INTO judgelens.cache (kind, key, digest, entry)
       SELECT $1, key, digest, entry
       FROM unnest($2::text[], $3::text[], $4::bytea[]) WITH ORDINALITY AS given (key, digest, entry, place)
       ORDER BY place ON CONFLICT DO NOTHING RETURNING 1`,
      [
        this.kind,
        sorted.map(({ key }) => key),
        texts.map((text) => digest(text, 32)),
        texts.map((text) => Buffer.from(text)),
      ],
    );
    return added.length;
  }

  private async copy(queries: Queries, keys: string[]): Promise<void> {
    const rows = await queries.query<{ key: string; entry: Buffer }>(
      "SELECT key, entry FROM judgelens.cache WHERE kind = $1 AND key = ANY($2) ORDER BY arrival",
      [this.kind, keys],
    );
    const copies = this.openCopies();
    try {
      for (const { key, entry } of rows) {
        const parsed = tryParseObject(entry.toString());
        if (parsed?.key === key) copies.put(key, parsed);
      }
    } finally {
      copies.close();
    }
  }

  private openOwn(): KeyedLog {
    return new KeyedLog(this.store, CACHE_FOLDERS[this.kind].own);
  }

  private openCopies(): KeyedLog {
    return new KeyedLog(this.store, CACHE_FOLDERS[this.kind].team);
  }
}

function compare(one: string, other: string): number {
  return Number(one > other) - Number(one < other);
}
