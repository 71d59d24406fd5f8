import type { JsonObject } from "../../../json";
import { plural } from "../../../runs/wording";
import { readRecords } from "../../formats/read-records";
import { badRecord, type GoodRecord, type Notify, type RawRecord } from "../../formats/record";
import type { DatasetSource } from "../../row";
import { follow, isBlank } from "../reading/values";
import { guarded } from "../splitting/parts";
import { type LogEntry, type LogFormat, textOfField } from "./entry";
import { LogIndex } from "./log-index";
import { readEntry } from "./log-shapes";
import { nestedRecords } from "./nested-records";

/** A record of the file, with what it says if it is a log's. */
type Read = { record: RawRecord; entry?: undefined } | Logged;
interface Logged {
  record: GoodRecord;
  entry: LogEntry;
  format: LogFormat;
}

/**
 * Streams a file's records. Of a log's, it gives those that are rows, each joined with its parts.
 * That depends on records further down, so a log is first read through once.
 */
export async function* readLogRecords(
  source: DatasetSource,
  notify: Notify,
): AsyncGenerator<RawRecord[]> {
  let log: { index: LogIndex; join: Joiner } | undefined;
  const counts = { row: 0, step: 0, none: 0 };
  function isMapped({ fields }: GoodRecord, { kind }: LogEntry): boolean {
    const path = source.fields?.input;
    return kind === "unknown" && path !== undefined && !isBlank(follow(fields, path)?.value);
  }

  for await (const batch of readRecords(source, notify)) {
    const reads = batch.flatMap(read);
    if (reads.some(({ entry }) => entry)) log ??= await indexLog(source);
    const { index, join } = log ?? {};
    yield (join ? reads.flatMap(join) : reads).flatMap(({ record, entry }) => {
      const use = entry && index && !isMapped(record, entry) ? index.useOf(entry) : "row";
      counts[use]++;
      return use === "row" ? record : [];
    });
  }
  if (counts.none > 0 && counts.row === 0) {
    const message =
      `This log has ${plural(counts.none, "record")}, but no call to a model. If its spans keep their ` +
      "texts in attributes of their own, name those in the suite, as in fields: { input: attributes.NAME }.";
    yield [badRecord({ line: 1, column: 1, message })];
  } else if (counts.none > 0) {
    notify(
      `Left out: ${plural(counts.none, "record")} of the log, such as tools, outer spans or ` +
        "archived items. Each call to a model is a row.",
    );
  }
  if (counts.step > 0) {
    notify(
      `Read as steps of a later row: ${plural(counts.step, "model call")} that only asked for tools.`,
    );
  }
}

function read(record: RawRecord): Read | Read[] {
  if (!("fields" in record)) return { record };
  let reads: Read[] = [];
  const refused = guarded(record, () => {
    reads = (nestedRecords(record) ?? [record]).map(withEntry);
    return undefined;
  });
  return refused?.map((one) => ({ record: one })) ?? reads;
}

function withEntry(record: RawRecord): Read {
  const logged = "fields" in record && readEntry(record.fields);
  return logged ? { record, ...logged } : { record };
}

type Joiner = (read: Read) => Read | Read[];

async function indexLog(source: DatasetSource): Promise<{ index: LogIndex; join: Joiner }> {
  async function scan(join: Joiner): Promise<LogIndex> {
    const index = new LogIndex();
    for await (const batch of readRecords(source, () => undefined)) {
      for (const { record, entry } of batch.flatMap(read).flatMap(join)) {
        if (entry) index.add(entry, record.fields);
      }
    }
    return index;
  }
  const apart = await scan((one) => one);
  // What a call says is known only once it has its parts.
  const index = apart.parts.size > 0 ? await scan(joiner(apart)) : apart;
  return { index, join: joiner(apart) };
}

/** A call takes in its parts. Parts without their call stand where the first of them does. */
function joiner(index: LogIndex): Joiner {
  const joined = new Set<string>();
  return (one) => {
    const id = textOfField(one.entry?.id);
    const parts = id === undefined ? undefined : index.parts.get(id);
    if (!one.entry || !one.format.join || id === undefined || !parts) return one;
    const isPart = one.entry.kind === "part";
    if (isPart && (index.has(id) || joined.has(id))) return [];
    joined.add(id);
    const toRead = (fields: JsonObject): Read => withEntry({ ...one.record, fields });
    return one.format.join(isPart ? undefined : one.record.fields, parts).map(toRead);
  };
}
