export const TEXT_EXTENSIONS = [".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".yaml", ".yml"];
/** These hold no text, so an editor cannot show their rows. */
const BINARY_EXTENSIONS = [".xlsx", ".parquet"];
export const DATASET_EXTENSIONS = [...TEXT_EXTENSIONS, ...BINARY_EXTENSIONS];

export function isBinaryDataset(name: string): boolean {
  return BINARY_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension));
}
