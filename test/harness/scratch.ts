import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let parent: string | undefined;

function scratchParent(): string {
  const folder = mkdtempSync(join(realpathSync.native(tmpdir()), "judgelens-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A new folder that holds these files, by relative path. It is removed when the process ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  parent ??= scratchParent();
  const folder = mkdtempSync(join(parent, "project-"));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  return folder;
}

export function jsonl(rows: readonly unknown[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}
