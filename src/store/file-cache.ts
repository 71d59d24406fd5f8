import type { CachedReply, ReplyCache } from "../core/models/reply-cache";
import { CACHE_FOLDERS, KeyedLog, type Log } from "./keyed-log";
import type { TeamStore } from "./postgres/team-store";

/** The replies that were paid for. */
export class FileCache implements ReplyCache {
  private readonly log: Log;

  constructor(store: string, team?: TeamStore) {
    this.log = team?.openLog("replies") ?? new KeyedLog(store, CACHE_FOLDERS.replies.own);
  }

  fetch(keys: Iterable<string>): Promise<void> | undefined {
    return this.log.fetch?.(keys);
  }

  *get(key: string): Generator<CachedReply> {
    for (const entry of this.log.get(key)) {
      if (Array.isArray(entry.attempts)) yield entry as unknown as CachedReply;
    }
  }

  put(key: string, reply: CachedReply): void {
    this.log.put(key, reply);
  }

  close(): void {
    this.log.close();
  }
}
