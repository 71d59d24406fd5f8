import { Batcher } from "./batcher";
import type { Queries } from "./queries";

const TODAY = "(now() AT TIME ZONE 'UTC')::date";

interface Claim {
  resolve: (granted: boolean) => void;
  reject: (error: unknown) => void;
}

/** The calls that each owner has made today, on any machine, by the database's clock. */
export class SharedCalls {
  private readonly claims = new Map<string, Batcher<Claim>>();

  constructor(private readonly queries: Queries) {}

  async count(owner: string): Promise<number> {
    const [row] = await this.queries.query<{ made: number }>(
      `SELECT made::float8 FROM judgelens.calls WHERE day = ${TODAY} AND owner = $1`,
      [owner],
    );
    return row?.made ?? 0;
  }

  /** Counts a call, unless that would pass the limit. Calls that ask together share a statement. */
  take(owner: string, limit: number): Promise<boolean> {
    const key = `${owner} ${limit}`;
    const claims =
      this.claims.get(key) ?? new Batcher(Infinity, (all) => this.answer(all, owner, limit));
    this.claims.set(key, claims);
    return new Promise((resolve, reject) => void claims.add({ resolve, reject }));
  }

  private async answer(claims: Claim[], owner: string, limit: number): Promise<void> {
    try {
      const granted = await this.add(claims.length, owner, limit);
      claims.forEach(({ resolve }, position) => resolve(position < granted));
    } catch (error) {
      for (const { reject } of claims) reject(error);
    }
  }

  private async add(wanted: number, owner: string, limit: number): Promise<number> {
    const [row] = await this.queries.query<{ made: number }>(
      `INSERT INTO judgelens.calls AS calls VALUES (${TODAY}, $1, $2)
       ON CONFLICT (day, owner) DO UPDATE SET made = calls.made + $2 RETURNING made::float8`,
      [owner, wanted],
    );
    const refused = Math.min(wanted, Math.max(0, (row?.made ?? Infinity) - limit));
    if (refused > 0) {
      await this.queries.query(
        `UPDATE judgelens.calls SET made = greatest(0, made - $2) WHERE day = ${TODAY} AND owner = $1`,
        [owner, refused],
      );
    }
    return wanted - refused;
  }
}
