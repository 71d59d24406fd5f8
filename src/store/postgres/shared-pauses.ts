// Only lengths of time cross the wire, so no machine's clock matters but the database's.

import { digest } from "../../core/hash";
import type { Queries } from "./queries";

export async function sharePause(queries: Queries, endpoint: string, ms: number): Promise<void> {
  await queries.query(
    `INSERT INTO judgelens.pauses AS pause VALUES ($1, now() + $2::float8 * interval '1 ms')
     ON CONFLICT (endpoint) DO UPDATE SET until = greatest(pause.until, excluded.until)`,
    [digest(endpoint), ms],
  );
}

/** The milliseconds that are left, for those of the endpoints that are paused. */
export async function readPauses(
  queries: Queries,
  endpoints: string[],
): Promise<{ endpoint: string; ms: number }[]> {
  const pauses = await queries.query<{ endpoint: string; ms: number }>(
    `SELECT endpoint, (1000 * extract(epoch FROM until - now()))::float8 AS ms
     FROM judgelens.pauses WHERE until > now()`,
  );
  return endpoints.flatMap((endpoint) =>
    pauses
      .filter((pause) => pause.endpoint === digest(endpoint))
      .map(({ ms }) => ({ endpoint, ms })),
  );
}
