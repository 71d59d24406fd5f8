export interface Queries {
  /** Gives the rows. Without values, the text may hold several statements. */
  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]>;
}

export interface Transactions extends Queries {
  /** Names the database in messages. */
  readonly label: string;
  transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result>;
}
