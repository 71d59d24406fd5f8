import { randomBytes } from "node:crypto";
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Keeps values out of memory for a while. Its file has no name, so not even a kill leaves it behind. */
export class Spool<Value> {
  private readonly extents = new Map<string, [offset: number, length: number]>();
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
    const [offset, length] = extent;
    const bytes = Buffer.alloc(length);
    readSync(this.file, bytes, 0, length, offset);
    return JSON.parse(bytes.toString()) as Value;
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
