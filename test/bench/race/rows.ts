const FILLER = "The parcel leaves our warehouse within two days, and you can follow it online. ";
const NUMBERED = "Question ";

/** Rows that all differ, each with a line of JSON of about `bytes`. */
export function numberedRows(count: number, bytes = 200) {
  const filler = FILLER.repeat(Math.ceil(bytes / FILLER.length)).slice(0, bytes - 70);
  return Array.from({ length: count }, (_, n) => ({
    input: `${NUMBERED}${n}: where is my order?`,
    output: `Order ${n}: ${filler}`,
  }));
}

/** The number of the row that a request is about. */
export function rowNumberIn(body: Buffer): number {
  const start = body.lastIndexOf(NUMBERED) + NUMBERED.length;
  return parseInt(body.toString("latin1", start, start + 10));
}

/** The server fails one row in ten, so a verdict given to the wrong row shows. */
export function passes(rowNumber: number): boolean {
  return rowNumber % 10 !== 9;
}

export interface Job {
  rows: { input: string; output: string }[];
  /** Every reply is in the cache before the clock starts. */
  cached?: boolean;
  /** Node ends JudgeLens with an error if it needs a larger heap than this. */
  heapMegabytes?: number;
}

export function passCount({ rows }: Job): number {
  return rows.filter((_, n) => passes(n)).length;
}
