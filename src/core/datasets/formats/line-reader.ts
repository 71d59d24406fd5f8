import type { Line, Lines } from "./lines";
import type { RawRecord } from "./record";

/** Turns the lines of one file, given in order, into records. */
export interface LineReader {
  /** Set once the reader has refused the rest of the file. */
  readonly stopped: boolean;
  read(line: Line): Iterable<RawRecord>;
  end(): Iterable<RawRecord>;
}

const BATCH_RECORDS = 1000;

export async function* readWith(reader: LineReader, lines: Lines): AsyncGenerator<RawRecord[]> {
  function* readAll(batch: Line[]): Generator<RawRecord> {
    for (const line of batch) if (!reader.stopped) yield* reader.read(line);
  }

  for await (const batch of lines) {
    yield* inBatches(readAll(batch));
    if (reader.stopped) return;
  }
  yield* inBatches(reader.end());
}

export function* inBatches(records: Iterable<RawRecord>): Generator<RawRecord[]> {
  let batch: RawRecord[] = [];
  for (const record of records) {
    if (batch.push(record) < BATCH_RECORDS) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}
