import { listRunIds } from "../journal-paths";
import { addMark, type Mark, readMarks } from "../run-marks";
import type { Queries } from "./queries";

export async function shareMark(queries: Queries, mark: Mark): Promise<void> {
  if (mark.type === "name") {
    await queries.query(
      "INSERT INTO judgelens.names VALUES ($1, $2) ON CONFLICT (run) DO UPDATE SET name = $2",
      [mark.runId, encode(mark.name)],
    );
  } else {
    await queries.query(
      mark.type === "pin"
        ? "INSERT INTO judgelens.pins VALUES ($1, $2) ON CONFLICT (line) DO UPDATE SET run = $2"
        : "UPDATE judgelens.pins SET run = NULL WHERE line = $1 AND run = $2",
      [mark.line, mark.runId],
    );
  }
}

/** Uploads this machine's names and pins, where the team has not chosen its own. */
export async function pushMarks(queries: Queries, store: string): Promise<void> {
  const { names, pins } = readMarks(store);
  const runs = new Set(listRunIds(store));
  const offer = (table: string, values: unknown[]): Promise<unknown> =>
    queries.query(`INSERT INTO judgelens.${table} VALUES ($1, $2) ON CONFLICT DO NOTHING`, values);
  for (const [run, name] of names) if (runs.has(run)) await offer("names", [run, encode(name)]);
  for (const [line, run] of pins) if (runs.has(run)) await offer("pins", [line, run]);
}

/** Adds the marks that make this machine agree with the team. */
export async function pullMarks(queries: Queries, store: string): Promise<void> {
  const names = await queries.query<{ run: string; name: Buffer }>(
    "SELECT run, name FROM judgelens.names",
  );
  const pins = await queries.query<{ line: string; run: string | null }>(
    "SELECT line, run FROM judgelens.pins",
  );
  const here = readMarks(store);
  for (const row of names) {
    const name = String(JSON.parse(row.name.toString()));
    if (name !== (here.names.get(row.run) ?? "")) {
      addMark(store, { type: "name", runId: row.run, name });
    }
  }
  for (const { line, run } of pins) {
    const pinned = here.pins.get(line);
    if (run !== null && run !== pinned) addMark(store, { type: "pin", runId: run, line });
    if (run === null && pinned) addMark(store, { type: "unpin", runId: pinned, line });
  }
}

/** As JSON, which keeps a lone surrogate. */
function encode(name: string): Buffer {
  return Buffer.from(JSON.stringify(name));
}
