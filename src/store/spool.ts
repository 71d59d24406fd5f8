import { randomBytes } from "node:crypto";
import { appendFileSync, closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Extent, readExtent } from "./files";

/** Keeps values out of memory for a while. Its file has no name, so not even a kill leaves it behind. */
export class Spool<Value> {
  private readonly extents = new Map<string, Extent>();
  private file: number | undefined;
  private size = 0;

  set(key: string, value: Value): void {
    const bytes = Buffer.from(JSON.stringify(value));
    appendFileSync((this.file ??= openNameless()), bytes);
    this.extents.set(key, [this.size, bytes.length]);
    this.size += bytes.length;
  }

  get(key: string): Value | undefined {
    const extent = this.extents.get(key);
    if (!extent || this.file === undefined) return undefined;
    return JSON.parse(readExtent(this.file, extent).toString()) as Value;
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}

function openNameless(): number {
  const path = join(tmpdir(), `judgelens-${randomBytes(8).toString("hex")}.tmp`);
  const file = openSync(path, "ax+", 0o600);
  unlinkSync(path);
  return file;
}
