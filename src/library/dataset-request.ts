import { resolve } from "node:path";
import { fileSource, textSource } from "../app/datasets/sources";
import type { Connection } from "../app/models/connect";
import type { RunRequest } from "../app/plan/plan";
import { locate } from "../app/plan/suite-files";
import type { SuitePlace } from "../app/plan/variants";
import type { RunOptions } from "../app/run/live-run";
import { Workspace } from "../app/workspace/workspace";
import type { DatasetSource } from "../core/datasets/row";
import { UserError } from "../core/errors";
import { itemLine } from "./items";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions } from "./options";
import type { DatasetOptions, Item } from "./public";

/** No file has this name, so these rows never enter a file's history. */
const ROWS_NAME = "(rows).jsonl";

export type Dataset = string | Iterable<Item> | AsyncIterable<Item>;

export interface DatasetRequest {
  request: RunRequest;
  place: SuitePlace;
  connection: Connection;
  keeping: Pick<RunOptions, "workspace" | "unstored"> & { cache: "use" | "off" };
}

/** Settles what a dataset's options mean. It calls nothing and writes nothing. */
export async function datasetRequest(
  dataset: Dataset,
  options: DatasetOptions,
): Promise<DatasetRequest> {
  requireOptions(options);
  const located = typeof dataset === "string" ? await locate(dataset) : undefined;
  const layers = layersOf(options, located?.suite);
  const source = located ? fileSource(located.datasetPath) : await rowsSource(dataset, options);

  const { store = located ? undefined : false } = options;
  const unstored = store === false;
  if (unstored && (layers.overrides.dailyBudget ?? layers.suite?.dailyBudget)) {
    throw new UserError("A dailyBudget is counted in a store. Name one, as options.store.");
  }
  return {
    request: { ...layers, source },
    place: { suitePath: located?.suitePath },
    connection: new ProgramKeys(layers.overrides, options.keys),
    keeping: {
      workspace: Workspace.around(source.path ?? resolve(ROWS_NAME), store || undefined),
      unstored,
      cache: unstored || options.cache === false ? "off" : "use",
    },
  };
}

async function rowsSource(rows: unknown, { signal }: DatasetOptions): Promise<DatasetSource> {
  if (!isIterable(rows)) {
    throw new UserError(
      "A dataset is a file's path, or a list of rows. For one item, use evaluate.",
    );
  }
  const lines: string[] = [];
  for await (const row of rows) {
    signal?.throwIfAborted();
    lines.push(itemLine(row, `Row ${lines.length + 1}`));
  }
  return textSource(ROWS_NAME, lines.join("\n"));
}

function isIterable(value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> {
  if (typeof value !== "object" || value === null) return false;
  return Symbol.iterator in value || Symbol.asyncIterator in value;
}
