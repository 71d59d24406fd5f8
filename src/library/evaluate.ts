import { ItemEvaluator } from "../app";
import { registryRevision } from "../core/custom/registry";
import { messageOf, UserError } from "../core/errors";
import { resultJson } from "../core/export/result-json";
import { isObject, type JsonObject } from "../core/json";
import { addSpending, NO_SPENDING } from "../core/runs/spending";
import { judgeFilesIn } from "../core/suite/judge-files";
import { ProgramKeys } from "./keys";
import { layersOf, requireOptions, withOptionFiles } from "./options";
import type { Evaluation, Item, Options } from "./public";
import { itemLine } from "./request";
import { asResult, judgedBy } from "./results";

const DATASET_OPTIONS = ["store", "cache", "experiment", "prompt", "target", "dailyBudget", "gate"];
const MOST_KEPT = 64;

/** By their options, the oldest first. */
const judges = new Map<string, { judge: ItemEvaluator; keys: ProgramKeys }>();

export async function evaluate(item: Item, options: Options = {}): Promise<Evaluation> {
  requireOptions(options);
  const { signal } = options;
  // The caller may reuse the object as soon as this returns.
  const fields = { ...plainItem(item) };
  const judge = await judgeFor(options);
  const { record, settings } = await judge.evaluate(fields, signal);
  // A verdict that was paid for is given, even if the signal has fired since.
  if (record.outcome.status !== "scored") signal?.throwIfAborted();
  return Object.assign(asResult(resultJson(record, settings)), {
    ...judgedBy(settings),
    spending: addSpending(NO_SPENDING, record),
  });
}

/** Equal options are checked and prepared once. */
async function judgeFor(options: Options): Promise<ItemEvaluator> {
  const identity = identityOf(options);
  const kept = judges.get(identity);
  if (kept?.keys.current) return kept.judge;

  const stray = Object.entries(options).find(
    ([key, value]) => value !== undefined && DATASET_OPTIONS.includes(key),
  );
  if (stray) {
    throw new UserError(
      `options.${stray[0]} is for datasets. Use evaluateDataset([item], options).`,
    );
  }
  const layers = layersOf(options);
  const keys = new ProgramKeys(layers.overrides, options);
  // A file may have been edited before the next item.
  if (judgeFilesIn(layers.overrides).length > 0)
    return new ItemEvaluator(await withOptionFiles(layers), keys);
  const judge = new ItemEvaluator(layers, keys);
  judges.set(identity, { judge, keys });
  const [oldest = ""] = judges.keys();
  if (judges.size > MOST_KEPT) judges.delete(oldest);
  return judge;
}

function identityOf(options: Options): string {
  const usualJudge = options.judge === undefined && process.env.JUDGELENS_JUDGE;
  try {
    return JSON.stringify([registryRevision(), usualJudge, { ...options, signal: undefined }]);
  } catch (error) {
    throw new UserError(`The options must be plain data: ${messageOf(error)}`);
  }
}

function plainItem(item: unknown): JsonObject {
  if (isObject(item) && Object.values(item).every((value) => typeof value === "string"))
    return item;
  return JSON.parse(itemLine(item, "The item")) as JsonObject;
}
