import { withJudgeFiles } from "../app";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import { EXAMPLE_MODEL } from "../core/models/example-models";
import { NO_JUDGE } from "../core/models/model";
import { accessorOf, checkSuite } from "../core/suite/check-suite";
import type { SuiteLayers } from "../core/suite/resolve";
import { needsNoJudge } from "../core/suite/resolve-judges";
import type { Suite, SuiteMistake } from "../core/suite/schema";
import type { DatasetOptions } from "./public";

type Layers = SuiteLayers & { overrides: Suite };

/** A program need not be in TypeScript. */
export function requireOptions(options: DatasetOptions): void {
  const given: unknown = options;
  if (!isObject(given)) {
    throw new UserError(`The options must be an object, such as { judge: "${EXAMPLE_MODEL}" }.`);
  }
  const { signal, keys, store, cache, allowCode, dataset } = given;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new UserError("options.signal must be an AbortSignal.");
  }
  if (keys !== undefined && !(isObject(keys) && Object.entries(keys).every(isKeyByOrigin))) {
    throw new UserError(
      'options.keys must map origins to keys: { "https://api.openai.com": key }.',
    );
  }
  if (store !== undefined && store !== false && (typeof store !== "string" || store === "")) {
    throw new UserError("options.store must say where runs are kept, or be false.");
  }
  if (cache !== undefined && typeof cache !== "boolean") {
    throw new UserError("options.cache must be true or false.");
  }
  if (allowCode !== undefined && typeof allowCode !== "boolean") {
    throw new UserError("options.allowCode must be true or false.");
  }
  if (dataset !== undefined)
    throw new UserError("The dataset is the first argument, not an option.");
  signal?.throwIfAborted();
}

/** Parts the options of work that proposes an edit from those of any dataset. */
export function writingOptions<Options extends DatasetOptions & { write?: boolean; seed?: number }>(
  options: Options,
): { write: boolean; seed: number; shared: Omit<Options, "write" | "seed"> } {
  requireOptions(options);
  const { write = false, seed = 0, ...shared } = options;
  if (typeof write !== "boolean") throw new UserError("options.write must be true or false.");
  if (!Number.isSafeInteger(seed)) throw new UserError("options.seed must be a whole number.");
  return { write, seed, shared };
}

function isKeyByOrigin([address, key]: [string, unknown]): boolean {
  return /^https?:/.test(address) && URL.canParse(address) && typeof (key ?? "") === "string";
}

/** The options over the suite, if there is one. */
export function layersOf(
  options: DatasetOptions,
  suite?: Suite,
  { needsJudge = true } = {},
): Layers {
  const { signal, keys, store, cache, allowCode, ...given } = options;
  const overrides = readOverrides(given, suite);
  const usual = process.env.JUDGELENS_JUDGE?.trim();
  const named = overrides.judge ?? overrides.jury ?? suite?.judge ?? suite?.jury;
  const unjudged = needsJudge && named === undefined && needsNoJudge({ ...suite, ...overrides });
  if (unjudged && (!usual || overrides.metrics)) {
    return { suite, overrides: { ...overrides, judge: NO_JUDGE } };
  }
  // The command falls back on the heuristic and says so, which a library cannot.
  if (needsJudge && named === undefined && !usual) {
    throw new UserError(
      `No judge is named. Pass one, as in { judge: "${EXAMPLE_MODEL}" }, or "offline" to try a heuristic.`,
    );
  }
  return { suite, overrides, defaultJudge: usual ? { model: usual } : undefined };
}

/** Some keys are valid only beside others, such as a pass mark and its scale, so both are checked. */
function readOverrides(given: object, suite: Suite | undefined): Suite {
  const own = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { scale, embeddings } = suite ?? {};
  const { suite: read, mistakes } = checkSuite({ scale, embeddings, ...own });
  if (read) return Object.fromEntries(Object.entries(read).filter(([key]) => key in own));
  throw optionsError(mistakes);
}

/** Reads the judge's files that the options name, from the current folder. */
export async function withOptionFiles(layers: Layers): Promise<Layers> {
  const { suite: overrides, mistakes } = await withJudgeFiles(layers.overrides, process.cwd(), {});
  if (mistakes.length > 0) throw optionsError(mistakes);
  return { ...layers, overrides };
}

function optionsError(mistakes: SuiteMistake[]): UserError {
  const lines = mistakes.map(({ path, message }) => `options${accessorOf(path)} ${message}`);
  return new UserError(lines.join("\n"));
}
