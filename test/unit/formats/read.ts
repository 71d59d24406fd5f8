import { readRecords } from "../../../src/core/datasets/formats/read-records";
import { asText } from "../../../src/core/json";

export async function readChunks(name: string, open) {
  const records = [];
  const notices = [];
  for await (const batch of readRecords({ name, open }, (notice) => notices.push(notice))) {
    records.push(...batch);
  }
  const good = records.filter((record) => "fields" in record);
  const bad = records.filter((record) => "message" in record);
  return {
    records,
    notices,
    bad,
    rows: good.map(({ fields }) => fields),
    json: good.map(({ fields }) => asText(fields)),
    ranges: good.map(({ line, endLine }) => [line, endLine]),
    badLines: bad.map(({ line }) => line),
  };
}

export function read(name: string, data: string | Uint8Array, chunkSize = 4096) {
  const bytes = Buffer.from(data);
  return readChunks(name, function* () {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  });
}
