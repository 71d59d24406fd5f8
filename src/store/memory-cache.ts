import type { CachedReply, ReplyCache } from "../core/models/reply-cache";

/** For work that leaves the cache alone, and yet must not buy one reply twice. */
export class MemoryCache implements ReplyCache {
  private readonly replies = new Map<string, CachedReply[]>();

  get(key: string): CachedReply[] {
    return this.replies.get(key) ?? [];
  }

  put(key: string, reply: CachedReply): void {
    this.replies.set(key, [...this.get(key), reply]);
  }

  close(): void {
    this.replies.clear();
  }
}
