import { closeSync, existsSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/hash";
import { tryParseObject } from "../core/json";
import { append, namesIn, openForAppend, streamLines } from "./files";
import { CACHE_FOLDERS } from "./keyed-log";

/** Appends the entries that `store` lacks, so that those it had stay the first. */
export async function mergeCaches(store: string, others: string[]): Promise<void> {
  for (const { own: folder } of Object.values(CACHE_FOLDERS)) {
    const names = new Set(others.flatMap((other) => namesIn(join(other, folder))));
    for (const name of names) {
      if (!name.endsWith(".jsonl")) continue;
      const sources = others.map((other) => join(other, folder, name)).filter(existsSync);
      await mergeFile(store, join(store, folder, name), sources);
    }
  }
}

async function mergeFile(store: string, path: string, sources: string[]): Promise<void> {
  const file = openForAppend(store, path);
  try {
    const known = new Set<string>();
    for await (const [text] of streamLines(path)) known.add(digest(text));
    for (const source of sources) {
      for await (const [text] of streamLines(source)) {
        const hash = digest(text);
        if (known.has(hash) || !tryParseObject(text)) continue;
        known.add(hash);
        // The first newline ends any line that a killed process left torn.
        append(file, path, `\n${text}\n`);
      }
    }
  } finally {
    closeSync(file);
  }
}
