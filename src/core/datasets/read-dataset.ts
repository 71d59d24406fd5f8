import type { Check } from "../checks/check";
import { hasSchema, schemaFaults } from "../checks/schema-faults";
import { digest } from "../hash";
import { asText } from "../json";
import { mapTest } from "../promptfoo/row";
import { mapFields } from "./fields";
import type { Notify, RawRecord } from "./formats/record";
import { contentHash, inputHashOf, labelHashOf, RowIdentities, variablesHashOf } from "./identity";
import type { FieldMap } from "./mapping";
import type { BrokenRow, DatasetEntry, DatasetSource, Row } from "./row";
import { withImagesHeld } from "./row-images";
import { decodeCells } from "./shapes/reading/cells";
import { TOO_DEEP } from "./shapes/splitting/parts";
import { readRowRecords } from "./shapes/splitting/row-records";

interface Reading {
  identities: RowIdentities;
  map: FieldMap | undefined;
  notify: Notify;
  readImage: DatasetSource["readImage"];
}

/** Streams one entry for each row. A record that cannot be read is an entry too. */
export async function* readDataset(
  source: DatasetSource,
  notify: Notify = () => undefined,
): AsyncGenerator<DatasetEntry> {
  const { readImage } = source;
  const reading = {
    identities: new RowIdentities(),
    map: source.fields,
    notify: once(notify),
    readImage,
  };
  for await (const records of readRowRecords(source, notify)) {
    for (const record of records) {
      const entry = toEntry(record, reading);
      if (entry.kind === "broken" || !hasSchema(entry.content.checks)) yield entry;
      else yield await withValidSchemas(entry, entry.content.checks);
    }
  }
}

async function withValidSchemas(row: Row, checks: Check[]): Promise<DatasetEntry> {
  const [first] = await schemaFaults(checks);
  if (!first) return row;
  const { id, hash, line, endLine, mapping } = row;
  const message = `The schema in "${mapping.fields.checks}" ${first.fault}.`;
  return { kind: "broken", id, hash, line, endLine, message };
}

function once(notify: Notify): Notify {
  const given = new Set<string>();
  return (notice) => {
    if (!given.has(notice)) notify(notice);
    given.add(notice);
  };
}

function toEntry(record: RawRecord, { identities, map, notify, readImage }: Reading): DatasetEntry {
  const { line, endLine } = record;
  function broken(text: string, message: string, column?: number): BrokenRow {
    const id = identities.ofBroken(text);
    return { kind: "broken", id, hash: digest(text), line, endLine, column, message };
  }

  if (!("fields" in record)) {
    const { text, message, column, ambiguity } = record;
    return { ...broken(text, message, column), ...(ambiguity && { ambiguity }) };
  }
  try {
    const fields = record.cells ? decodeCells(record.fields, map) : record.fields;
    const written = record.test ? mapTest(record, record.test, map) : mapFields(fields, map);
    if ("problem" in written) {
      return { ...broken(asText(fields), written.problem), ambiguity: written.ambiguity };
    }
    const mapped = withImagesHeld(written, readImage);
    for (const notice of mapped.notices) notify(notice);
    const { content, mapping } = mapped;
    const hash = contentHash(mapped);
    const id = identities.of(mapped);
    const repeatedId = mapped.id === id ? undefined : mapped.id;
    const inputHash = inputHashOf(mapped);
    const row: Row = {
      kind: "row",
      id,
      hash,
      inputHash,
      variablesHash: variablesHashOf(mapped),
      labelHash: labelHashOf(mapped),
      line,
      endLine,
      content,
      fields,
      mapping,
      repeatedId,
    };
    if (mapped.tools !== undefined) row.tools = mapped.tools;
    if (mapped.fault) row.fault = mapped.fault;
    if (mapped.unrunnable) row.unrunnable = mapped.unrunnable;
    if (mapped.doubt) row.doubt = mapped.doubt;
    if (readImage) row.readImage = readImage;
    if (mapped.variables) row.variables = mapped.variables;
    if (mapped.turns) row.turns = mapped.turns;
    if (mapped.bareInput) row.bareInput = mapped.bareInput;
    return mapped.warnings.length > 0 ? { ...row, warnings: mapped.warnings } : row;
  } catch (error) {
    if (error instanceof RangeError) return broken("", TOO_DEEP);
    throw error;
  }
}
