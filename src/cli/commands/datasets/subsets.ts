import { dirname } from "node:path";
import {
  type Division,
  linesOf,
  type PartFile,
  sampleDataset,
  type Share,
  splitDataset,
  writeParts,
} from "../../../app";
import { UserError } from "../../../core/errors";
import { formatCount, plural } from "../../../core/runs/wording";
import { DEFAULT_SEED } from "../../flags/subset-flags";
import { plain, print, stream, tell } from "../../output/terminal";
import { openDataset } from "./open-dataset";

const JSON_FORMAT = 1;

interface WriteFlags {
  seed?: number;
  out?: string;
  force?: boolean;
  json?: boolean;
}

export type SampleFlags = WriteFlags & { size: number; tag?: string[] };
export type SplitFlags = WriteFlags & { parts: Share[] };

export async function sampleCommand(file: string, flags: SampleFlags): Promise<void> {
  const { size, tag, seed = DEFAULT_SEED, out, force = false } = flags;
  if (flags.json && out === undefined) {
    throw new UserError("--json reports on a file: add --out FILE, or leave --json out for JSONL.");
  }
  const { source } = await openDataset(file);
  const sample = await sampleDataset(source, { sample: size, seed, tags: tag });
  sample.notices.forEach(tell);
  if (out === undefined) {
    for (const part of sample.parts)
      for await (const line of linesOf(source, part)) await stream(line);
    return;
  }
  const parts = sample.parts.map((part) => ({ ...part, path: out }));
  await writeParts(source, parts, force);
  report({ ...sample, parts }, flags);
}

export async function splitCommand(file: string, flags: SplitFlags): Promise<void> {
  const { source } = await openDataset(file);
  const { parts: shares, seed = DEFAULT_SEED, out = dirname(source.path), force = false } = flags;
  const split = await splitDataset(source, { shares, seed, folder: out });
  split.notices.forEach(tell);
  await writeParts(source, split.parts, force);
  report(split, flags);
}

function report({ parts, total, notices }: Division<PartFile>, flags: WriteFlags): void {
  const { seed = DEFAULT_SEED, json } = flags;
  const files = parts.map(({ name, path, rows }) => ({ name, path, rows: rows.length }));
  if (json) {
    print(JSON.stringify({ format: JSON_FORMAT, seed, rows: total, parts: files, notices }));
    return;
  }
  for (const { path, rows } of files) {
    print(plain(`${path}: ${formatCount(rows)} of ${plural(total, "row")} (seed ${seed})`));
  }
}
