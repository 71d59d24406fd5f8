import { isConfig } from "../../../promptfoo/detect";
import { holdsTestData } from "../../../prompts/prompt-format";
import type { Notify, RawRecord } from "../../formats/record";
import type { DatasetSource } from "../../row";
import { readLogRecords } from "../logs/log-records";
import { AdkSession, adkTurns, isLegacyTurn } from "./adk-sessions";
import { fromColumns, fromFrame } from "./columns";
import { guarded } from "./parts";
import { promptTests } from "./prompt-tests";
import { unwrap } from "./wrapper";

/** Streams, in batches, one record for each row: a record that holds several is taken apart. */
export async function* readRowRecords(
  source: DatasetSource,
  notify: Notify,
): AsyncGenerator<RawRecord[]> {
  const testFile = /\.test\.json$/i.test(source.name) ? new AdkSession() : undefined;
  const inLines = /\.(jsonl|ndjson)$/i.test(source.name);
  function split(record: RawRecord): RawRecord | RawRecord[] {
    if (!("fields" in record) || record.cells) return record;
    const { fields } = record;
    if (testFile && isLegacyTurn(fields)) return testFile.next(record);
    const holdsTurns = fields.eval_cases ?? fields.evalCases ?? fields.conversation ?? fields.data;
    return (holdsTurns !== undefined && guarded(record, () => adkTurns(record))) || record;
  }
  function splitWholeFile(record: RawRecord): RawRecord[] {
    const parts = split(record);
    if (parts !== record || !("fields" in record) || record.cells) return [parts].flat();
    const rows = guarded(record, () => {
      if (holdsTestData(source.name, Object.keys(record.fields)))
        return promptTests(record, notify);
      const frame = fromFrame(record);
      if (frame) return frame;
      const columns = inLines ? undefined : fromColumns(record);
      if (columns) {
        notify("Each of the file's fields was read as a column of rows.");
        return columns;
      }
      const unwrapped = unwrap(record, source.fields, inLines);
      if (unwrapped?.notice) notify(unwrapped.notice);
      return unwrapped?.records.flatMap(split);
    });
    return rows ?? [record];
  }

  // Only a file's sole record can be a wrapper, so the first waits until a second shows.
  let held: RawRecord[] | undefined = [];
  for await (const batch of readLogRecords(source, notify)) {
    const records: RawRecord[] = held ? [...held, ...batch] : batch;
    held = held && records.length < 2 ? records : undefined;
    if (!held) yield records.flatMap(split);
  }
  const [sole] = held ?? [];
  if (!sole) return;
  if (source.files && "fields" in sole && isConfig(source.name, Object.keys(sole.fields))) {
    const { testRecords } = await import("../../../promptfoo/tests");
    yield await testRecords(source.name, sole, source.files, notify);
  } else yield splitWholeFile(sole);
}
