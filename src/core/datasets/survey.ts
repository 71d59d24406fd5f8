import type { Mode } from "../modes/mode";
import { missingFields, MODES } from "../modes/modes";
import type { ModeName } from "../suite/settings";
import type { DatasetEntry, RowPlace } from "./row";

export interface Survey {
  mode: Mode;
  /** Every record, readable or not. */
  rows: RowPlace[];
  /** How many of them the mode can judge. */
  judgeable: number;
  /** The distinct values of the `label` field. */
  labels: Set<string>;
}

/** Learns what must be known before the first call, and keeps none of the rows' text. */
export async function surveyDataset(
  entries: AsyncIterable<DatasetEntry>,
  named: ModeName | undefined,
): Promise<Survey> {
  const tallies = Object.values(MODES).map((mode) => ({ mode, suited: 0, judgeable: 0 }));
  const rows: RowPlace[] = [];
  const labels = new Set<string>();
  let readable = 0;

  for await (const entry of entries) {
    const { id, hash, line, endLine } = entry;
    rows.push({ id, hash, line, endLine });
    if (entry.kind === "broken") continue;
    readable++;
    if (entry.content.label !== undefined) labels.add(entry.content.label);
    for (const tally of tallies) {
      if (tally.mode.suits(entry.content)) tally.suited++;
      if (missingFields(entry.content, tally.mode).length === 0) tally.judgeable++;
    }
  }

  let chosen = tallies.find(({ mode, suited }) =>
    named ? mode.name === named : suited > readable / 2,
  );
  if (!named && chosen?.judgeable === 0) {
    chosen = tallies.find(({ suited, judgeable }) => suited > 0 && judgeable > 0) ?? chosen;
  }
  return { mode: chosen?.mode ?? MODES.pointwise, rows, judgeable: chosen?.judgeable ?? 0, labels };
}
