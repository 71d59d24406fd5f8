import { type DatasetRequest, fileSource, locate, textSource, Workspace } from "../app";
import type { DatasetSource } from "../core/datasets/row";
import { messageOf, UserError } from "../core/errors";
import { isObject } from "../core/json";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions, withOptionFiles } from "./options";
import type { DatasetOptions, Item } from "./public";

/** No file has this name, so these rows never enter a file's history. */
const ROWS_NAME = "(rows).jsonl";

export type Dataset = string | Iterable<Item> | AsyncIterable<Item>;

/** Settles what a dataset's options mean. It calls nothing and writes nothing. */
export async function datasetRequest(
  dataset: Dataset,
  options: DatasetOptions,
): Promise<DatasetRequest & { cache: "use" | "off" }> {
  requireOptions(options);
  const located = typeof dataset === "string" ? await locate(dataset) : undefined;
  const layers = await withOptionFiles(layersOf(options, located?.suite));
  const source = located ? fileSource(located.datasetPath) : await rowsSource(dataset, options);

  const { store = located ? undefined : false } = options;
  const unstored = store === false;
  if (unstored && (layers.overrides.dailyBudget ?? layers.suite?.dailyBudget)) {
    throw new UserError("A dailyBudget is counted in a store. Name one, as options.store.");
  }
  return {
    ...layers,
    source,
    place: { suitePath: located?.suitePath },
    connection: new ProgramKeys(layers.overrides, options),
    workspace: unstored ? undefined : Workspace.around(source.path ?? ROWS_NAME, store),
    cache: options.cache === false ? "off" : "use",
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

/** An item as a line of a dataset, so that it means the same in memory as in a file. */
export function itemLine(item: unknown, name: string): string {
  if (!isObject(item)) throw new UserError(`${name} must be an object, such as { input, output }.`);
  try {
    return JSON.stringify(item);
  } catch (error) {
    throw new UserError(`${name} must be plain data that JSON can hold: ${messageOf(error)}`);
  }
}
