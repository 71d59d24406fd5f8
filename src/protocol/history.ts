// What the panel's page needs of a store's runs.

export type { RunEntry } from "../core/runs/history";
export * from "../core/runs/run-wording";
