// Which files are ours. The menus in package.json repeat these endings, and a test compares them.

export const DATASET_EXTENSIONS = ["jsonl", "ndjson"];
export const DATASET_LANGUAGE = "jsonl";
export const SUITE_EXTENSION = "judge.yaml";

export function isDatasetName(name: string): boolean {
  return DATASET_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(`.${extension}`));
}

export function isSuiteName(name: string): boolean {
  return name.endsWith(`.${SUITE_EXTENSION}`);
}
