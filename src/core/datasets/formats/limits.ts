const MEGABYTE = 1024 * 1024;

export const MAX_ROW_SIZE = 32 * MEGABYTE;
/** For a JSON list or object, which is read whole, and for what YAML aliases expand to. */
export const MAX_DOCUMENT_SIZE = 128 * MEGABYTE;
export const MAX_VALUES = 3_000_000;
export const MAX_YAML_SIZE = 16 * MEGABYTE;
export const MAX_YAML_TOKENS = 2_000_000;
export const MAX_DEPTH = 200;
export const MAX_COLUMNS = 20_000;

export const TOO_DEEP = `This row is nested too deeply: over ${MAX_DEPTH} levels. Flatten it.`;
export const SAVE_AS_JSONL = "Save it as JSONL, with one row on each line.";

export function megabytes(size: number): string {
  return `${size / MEGABYTE} MB`;
}

export function millions(count: number): string {
  return `${count / 1_000_000} million`;
}
