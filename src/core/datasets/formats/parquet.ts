import {
  type Compressors,
  type FileMetaData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  snappyUncompress,
} from "hyparquet";
import { compressors, decompressZstd } from "hyparquet-compressors";
import { type JsonObject, parseExact } from "../../json";
import { ParquetValues } from "./parquet-values";
import type { Notify, RawRecord } from "./record";
import { setField } from "./tree";
import { refused, requireFewValues, sizeCounter } from "./whole-file";

/** Where pandas keeps the numbers of the rows. */
const INDEX = /^__index_level_\d+__$/;
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A record for each row. A line is a row's number, counted from 1. */
export async function readFile(bytes: Buffer, notify: Notify): Promise<RawRecord[]> {
  if (bytes.subarray(-4).toString() === "PARE") {
    throw refused("This Parquet file is encrypted. Write a copy that is not.");
  }
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file, { geoparquet: false });
  requireModest(metadata);
  const columns = parquetSchema(metadata).children;
  let rows: unknown[][] = [];
  await parquetRead({
    file,
    metadata: { ...metadata, schema: metadata.schema.map(ParquetValues.asStored) },
    compressors: boundedCompressors(),
    utf8: false,
    parsers: {
      stringFromBytes: (text?: Uint8Array) => text && UTF8.decode(text),
      jsonFromBytes: (text?: Uint8Array) => text && parseExact(UTF8.decode(text)),
    },
    onComplete: (read) => (rows = read),
  });
  if (rows.length !== Number(metadata.num_rows)) throw new Error("some of its rows are missing");

  const values = new ParquetValues(notify);
  return rows.map((row, at) => {
    const fields: JsonObject = {};
    for (const [place, column] of columns.entries()) {
      const { name, type } = column.element;
      if (INDEX.test(name) && type === "INT64") continue;
      // A missing value is an empty cell, as in the same table's CSV. A missing list is absent.
      const empty = column.children.length === 0 ? "" : null;
      setField(fields, name, values.read(row[place], column) ?? empty);
    }
    return { line: at + 1, endLine: at + 1, fields, cells: true };
  });
}

function requireModest({ row_groups: groups }: FileMetaData): void {
  const countSize = sizeCounter();
  let values = 0;
  for (const { columns, num_rows: rows } of groups) {
    for (const { meta_data: chunk } of columns) {
      countSize(Number(chunk?.total_uncompressed_size ?? 0));
      values += Math.max(Number(rows), Number(chunk?.num_values ?? 0));
    }
    requireFewValues(Math.max(values, Number(rows)), "values");
  }
}

/** A page may be larger than the file's own summary says. */
function boundedCompressors(): Compressors {
  const countSize = sizeCounter();
  const all: Compressors = {
    ...compressors,
    // Unlike the defaults, these two keep to the page's size.
    ZSTD: (input, size) => decompressZstd(input, new Uint8Array(size)),
    SNAPPY(input, size) {
      const page = new Uint8Array(size);
      snappyUncompress(input, page);
      return page;
    },
  };
  return Object.fromEntries(
    Object.entries(all).map(([codec, unpack]) => [
      codec,
      (input: Uint8Array, size: number) => {
        countSize(size);
        // The LZ4 decoder fails on an empty page, as a column of nulls has.
        return size === 0 ? new Uint8Array() : unpack(input, size);
      },
    ]),
  );
}
