// A cache key is a hash over the server's address, whose port varies. So each stored key is traced
// to what it was made from, by the released formula, and is recorded as it would be without a port.

import { hash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { Received } from "./server";

/** A model as the cache knows it. The keys of `params` must be in alphabetical order. */
export type Identity = [name: string, path: string, params?: object];

export const UNTRACED = "made by another formula";
const SAMPLES = [0, 1, 2, 3, 4, 5];

export function cacheKeys(store: string, origin: string, models: Identity[], sent: Received[]) {
  const portless = new Map<string, string>();
  const subjects = sent.flatMap(subjectsOf);
  for (const [name, path, params = {}] of models) {
    const keyAt = (place: string, subject: string) => {
      const identity = JSON.stringify({ baseUrl: place + path, name, params });
      return hash("sha256", `${identity}\n${subject}`).slice(0, 32);
    };
    for (const subject of subjects) portless.set(keyAt(origin, subject), keyAt("$SERVER", subject));
  }
  return storedKeys(join(store, "cache"))
    .map(([log, key]) => `${log} ${portless.get(key) ?? UNTRACED}`)
    .sort();
}

/** Only OpenAI's dialect shows the messages and the schema as they are hashed. */
function subjectsOf({ path, body }: Received): string[] {
  if (path.includes("/embed")) return JSON.parse(body).input.map((text) => JSON.stringify(text));
  if (!path.includes("/chat/completions")) return [];
  const { messages, response_format: format } = JSON.parse(body);
  const request = JSON.stringify([messages, format?.json_schema?.schema ?? null]);
  return SAMPLES.map((sample) => `${sample}\n${request}`);
}

function storedKeys(cache: string): string[][] {
  const names = existsSync(cache) ? readdirSync(cache, { recursive: true, encoding: "utf8" }) : [];
  return names
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) =>
      readFileSync(join(cache, name), "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => [name.split(sep).slice(0, -1).join("/"), JSON.parse(line).key]),
    );
}
