import type { RunEnd } from "../../core/runs/run";
import type { TargetFigure } from "../../core/runs/target-figures";
import type { RowSummary } from "../../core/runs/view";
import type { Spending } from "../../core/spending/amounts";
import type { BiasTraits } from "../../core/trust/bias/traits";
import { inTimeSlices } from "../../engine/time-slices";
import { journalPath } from "../../store/journal-paths";
import {
  journalStamp,
  readSummariesFile,
  summariesPath,
  writeSummariesFile,
} from "../../store/summaries-file";
import type { FirstEntry, RunView } from "../run/run-view";

/** The journal of a smaller run is read quickly enough. */
export const FEWEST_ROWS = 20_000;
const ROWS_PER_LINE = 1000;

/** The part of a summary that many rows have in common. */
type Kind = Omit<
  RowSummary,
  "id" | "hash" | "inputHash" | "line" | "endLine" | "index" | "preview" | "traits" | TargetFigure
>;

type PackedRow = [
  kind: number,
  id: string,
  hash: string,
  line: number,
  endLine: number,
  index: number,
  preview: string,
  traits: BiasTraits | null,
  offset: number,
  length: number,
  /** Null where it is the hash. */
  judged: string | null,
  inputHash?: string | null,
  targetLatencyMs?: number | null,
  targetCost?: number | null,
];

type Line = { kinds: Kind[]; rows: PackedRow[] } | { spending: Spending; end: RunEnd };

/** Keeps the summaries of a large run that has ended, and holds no re-judge yet. */
export async function saveSummaries(store: string, view: RunView): Promise<void> {
  const { runId, rows } = view.header;
  const contents = rows >= FEWEST_ROWS ? view.ownContents() : undefined;
  // After a fault, the journal may hold less than the view.
  if (!contents || contents.end.error) return;
  const stamp = await journalStamp(store, runId);
  if (stamp === undefined) return;

  function* lines({ entries, ...ending }: NonNullable<typeof contents>): Generator<string> {
    for (let start = 0; start < entries.length; start += ROWS_PER_LINE) {
      yield JSON.stringify(pack(entries.slice(start, start + ROWS_PER_LINE)));
    }
    yield JSON.stringify(ending satisfies Line);
  }
  await writeSummariesFile(summariesPath(store, runId), stamp, lines(contents));
}

/** Fills an empty view as its own journal would. False if there are no summaries to trust. */
export async function restoreSummaries(store: string, view: RunView): Promise<boolean> {
  const { runId, rows } = view.header;
  const stamp = rows >= FEWEST_ROWS ? await journalStamp(store, runId) : undefined;
  const lines = stamp && (await readSummariesFile(summariesPath(store, runId), stamp));
  if (!lines) return false;

  const path = journalPath(store, { runId });
  const entries: FirstEntry[] = [];
  for await (const text of inTimeSlices(lines)) {
    const line = JSON.parse(text) as Line;
    if ("end" in line) view.restore({ entries, ...line });
    else for (const row of line.rows) entries.push(unpack(row, line.kinds, path));
  }
  return true;
}

function pack(entries: FirstEntry[]): Line {
  const kinds: Kind[] = [];
  const places = new Map<string, number>();
  const rows = entries.map(({ summary, location, judged }): PackedRow => {
    const {
      id,
      hash,
      inputHash = null,
      line,
      endLine,
      index,
      preview,
      traits = null,
      targetLatencyMs = null,
      targetCost = null,
      ...kind
    } = summary;
    const key = JSON.stringify(kind);
    const place = places.get(key) ?? kinds.push(kind) - 1;
    places.set(key, place);
    const own = judged === hash ? null : judged;
    return [
      place,
      id,
      hash,
      line,
      endLine,
      index,
      preview,
      traits,
      ...location.extent,
      own,
      inputHash,
      targetLatencyMs,
      targetCost,
    ];
  });
  return { kinds, rows };
}

function unpack(row: PackedRow, kinds: Kind[], path: string): FirstEntry {
  const [kind, id, hash, line, endLine, index, preview, traits, offset, length, ...rest] = row;
  const [judged, inputHash, targetLatencyMs, targetCost] = rest;
  return {
    summary: {
      id,
      hash,
      inputHash: inputHash ?? undefined,
      line,
      endLine,
      index,
      preview,
      traits: traits ?? undefined,
      ...(typeof targetLatencyMs === "number" && { targetLatencyMs }),
      ...(typeof targetCost === "number" && { targetCost }),
      ...(kinds[kind] as Kind),
    },
    location: { path, extent: [offset, length] },
    judged: judged ?? hash,
  };
}
