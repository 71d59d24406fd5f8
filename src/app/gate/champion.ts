import { dirname, resolve } from "node:path";
import type { DatasetSource, RowContent } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { requirePrices } from "../../engine/calls/budget";
import type { Models } from "../../engine/session";
import { entriesOf } from "../datasets/inspect-dataset";
import { fileSource } from "../datasets/sources";
import { connectModels } from "../models/connect-models";
import { planRuns, type RunPlan } from "../plan/plan";
import type { DatasetRequest } from "../run/task";

export type RowsById = Map<string, RowContent>;

/** Production: its outputs, or what makes them. */
export type Champion = { rows: RowsById } | { plan: RunPlan; models: Models };

/** Undefined without a tournament. It makes no call. */
export async function connectChampion(
  request: DatasetRequest,
  own: RunPlan,
): Promise<Champion | undefined> {
  const { suite, overrides, place = {}, connection } = request;
  const production = overrides?.gate?.tournament ?? suite?.gate?.tournament;
  if (!production) return undefined;
  const { prompt, target, outputs } = production;
  if (outputs !== undefined) {
    const path = resolve(dirname(place.suitePath ?? "."), outputs);
    return { rows: await readOutputs({ ...fileSource(path), fields: own.source.fields }, own) };
  }

  // What production does not name, it shares with the run, flags included.
  const layers = {
    suite: { ...suite, prompt: prompt ?? suite?.prompt, target: target ?? suite?.target },
    overrides: {
      ...overrides,
      ...(prompt && { prompt: undefined }),
      ...(target && { target: undefined }),
    },
  };
  const [plan, ...others] = await planRuns({ ...request, ...layers }, place);
  if (others.length > 0)
    throw new UserError("gate.tournament must name one prompt and one target.");
  if (!plan.subject) return { rows: new Map() };
  const { target: model } = await connectModels(plan, connection);
  requirePrices(plan.calls, model ? [model] : []);
  return { plan, models: { judges: [], target: model } };
}

async function readOutputs(source: DatasetSource, own: RunPlan): Promise<RowsById> {
  const wanted = new Set(own.rows.map(({ id }) => id));
  const outputs = new Map<string, RowContent>();
  for await (const entry of entriesOf(source)) {
    const output = entry.kind === "row" ? entry.content.output : undefined;
    if (output !== undefined && wanted.has(entry.id)) outputs.set(entry.id, { output });
  }
  if (outputs.size > 0) return outputs;
  throw new UserError(
    `${source.name} has no output for any row of ${own.source.name}. ` +
      "Give each of its rows an output, and the same id or input.",
  );
}
