import type { CachedReply, ReplyCache } from "../core/models/reply-cache";
import { KeyedLog } from "./keyed-log";

/** The replies that were paid for. */
export class FileCache implements ReplyCache {
  private readonly log: KeyedLog;

  constructor(store: string) {
    this.log = new KeyedLog(store, "cache/v1");
  }

  *get(key: string): Generator<CachedReply> {
    for (const entry of this.log.get(key)) {
      if (Array.isArray(entry.attempts)) yield entry as unknown as CachedReply;
    }
  }

  prepare(key: string): void {
    this.log.prepare(key);
  }

  put(key: string, reply: CachedReply): void {
    this.log.put(key, reply);
  }

  close(): void {
    this.log.close();
  }
}
