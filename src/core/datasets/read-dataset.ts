import { digest } from "../hash";
import { asText } from "../json";
import { mapFields } from "./fields";
import { contentHash, RowIdentities } from "./identity";
import { readRecords } from "./formats/read-records";
import type { Notify, RawRecord } from "./formats/record";
import type { BrokenRow, DatasetEntry, DatasetSource } from "./row";

/** Streams one entry for each record. A record that cannot be read is an entry too. */
export async function* readDataset(
  source: DatasetSource,
  notify: Notify = () => undefined,
): AsyncGenerator<DatasetEntry> {
  const identities = new RowIdentities();
  for await (const records of readRecords(source, notify)) {
    for (const record of records) yield toEntry(record, identities);
  }
}

function toEntry(record: RawRecord, identities: RowIdentities): DatasetEntry {
  const { line, endLine } = record;
  function broken(text: string, message: string, column?: number): BrokenRow {
    const id = identities.ofBroken(text);
    return { kind: "broken", id, hash: digest(text), line, endLine, column, message };
  }

  if (!("fields" in record)) return broken(record.text, record.message, record.column);
  try {
    const mapped = mapFields(record.fields);
    if ("problem" in mapped) return broken(asText(record.fields), mapped.problem);
    const hash = contentHash(mapped);
    const id = identities.of(mapped);
    const repeatedId = mapped.id === id ? undefined : mapped.id;
    return {
      kind: "row",
      id,
      hash,
      line,
      endLine,
      content: mapped.content,
      fields: record.fields,
      mapping: { fields: {}, unused: [] },
      repeatedId,
    };
  } catch (error) {
    if (error instanceof RangeError)
      return broken("", "This row is nested too deeply. Flatten it.");
    throw error;
  }
}
