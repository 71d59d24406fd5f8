export const DATASET_EXTENSIONS = [".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".yaml", ".yml"];
