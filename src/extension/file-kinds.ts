// Which files are ours. The menus in package.json repeat these endings, and a test compares them.

import { DATASET_EXTENSIONS } from "../core/datasets/formats/format-names";

export const DATASET_LANGUAGE = "jsonl";
export const SUITE_EXTENSIONS = [".judge.yaml", ".judge.yml"];
const COMPANION_EXTENSIONS = [".labels.jsonl", ".baseline.json", ".guidelines.yaml"];

export function isDatasetName(name: string): boolean {
  return endsInOneOf(name, DATASET_EXTENSIONS) && !isSuiteName(name) && !isCompanionName(name);
}

/** What JudgeLens keeps beside a dataset. */
export function isCompanionName(name: string): boolean {
  return endsInOneOf(name, COMPANION_EXTENSIONS);
}

export function isSuiteName(name: string): boolean {
  return endsInOneOf(name, SUITE_EXTENSIONS);
}

function endsInOneOf(name: string, extensions: readonly string[]): boolean {
  return extensions.some((extension) => name.toLowerCase().endsWith(extension));
}
