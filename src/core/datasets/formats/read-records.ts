import type { DatasetSource } from "../row";
import { readJsonl } from "./jsonl";
import type { Notify, RawRecord } from "./record";

/** Streams a file's records in batches. Whatever the bytes are, it yields and does not throw. */
export function readRecords(source: DatasetSource, notify: Notify): AsyncGenerator<RawRecord[]> {
  void notify;
  return readJsonl(source);
}
