// A recording is one JSONL file. A long text, such as a system prompt or a reply's schema, is kept
// once in texts.jsonl, and stands in the recordings as «HASH».

import { hash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../../harness/project";
import { jsonl } from "../../harness/scratch";

const FOLDER = join(PROJECT_ROOT, "test", "unit", "recorded", "recordings");
const LONG_TEXT = /You are [^]*?[^\\](?=")|\{"type":"object".*"additionalProperties":false\}/g;

function read(name: string) {
  const lines = readFileSync(join(FOLDER, `${name}.jsonl`), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

export function readRecording(name: string): object[] {
  const texts = new Map<string, string>(read("texts"));
  const whole = (body: string) => body.replace(/«(\w+)»/g, (_, id) => texts.get(id));
  return read(name).map((entry) => (entry.body ? { ...entry, body: whole(entry.body) } : entry));
}

export function writeRecordings(recordings: Map<string, { body?: string }[]>): void {
  const texts = new Map<string, string>();
  const short = (body?: string) =>
    body?.replace(LONG_TEXT, (text) => {
      const id = hash("sha256", text).slice(0, 8);
      texts.set(id, text);
      return `«${id}»`;
    });
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [name, entries] of recordings) {
    const packed = entries.map((entry) => ({ ...entry, body: short(entry.body) }));
    writeFileSync(join(FOLDER, `${name}.jsonl`), jsonl(packed));
  }
  writeFileSync(join(FOLDER, "texts.jsonl"), jsonl([...texts].sort()));
}
