// Format 2 of a cache's line. Names took half of a typical line, so values are known by their places.

import { isObject, type JsonObject } from "../core/json";

/** An entry with one attempt, as nearly all are, in short. Any other is given back as it is. */
export function shortened(entry: object): object {
  const { attempts, at, ...ofEntry } = entry as JsonObject;
  const attempt: unknown = Array.isArray(attempts) && attempts.length === 1 && attempts[0];
  const time = typeof at === "string" ? Date.parse(at) : NaN;
  if (!isObject(attempt) || Number.isNaN(time)) return entry;

  const { judge, reply, usage, cost, priceDate, ...others } = attempt;
  const { inputTokens, outputTokens, ...ofUsage } = isObject(usage) ? usage : {};
  if (holdsAny(ofUsage)) return entry;
  // The fields come back in their order, or a cached row would not read like the one that paid.
  const last = Object.keys(others).findLast((name) => others[name] !== undefined);
  const latencyMs = last === "latencyMs" ? others.latencyMs : undefined;
  if (last === "latencyMs") others.latencyMs = undefined;
  const v2 = [time, judge, reply, inputTokens, outputTokens, latencyMs, cost, priceDate];
  if (holdsAny(others)) v2.push(others);
  while (v2.at(-1) === undefined) v2.pop();
  return { v2, ...ofEntry };
}

/** An entry of either format, as format 1 has it. */
export function expanded(entry: JsonObject): JsonObject {
  if (!Array.isArray(entry.v2)) return entry;
  const { v2, ...ofEntry } = entry;
  const [time, judge, reply, inputTokens, outputTokens, latencyMs, cost, priceDate, others] =
    v2 as unknown[];
  const attempt: JsonObject = { judge, reply };
  if (typeof inputTokens === "number") attempt.usage = { inputTokens, outputTokens };
  if (typeof cost === "number") attempt.cost = cost;
  if (typeof priceDate === "string") attempt.priceDate = priceDate;
  Object.assign(attempt, others);
  if (typeof latencyMs === "number") attempt.latencyMs = latencyMs;
  const at = new Date(Number(time)).toJSON();
  return { ...ofEntry, attempts: [attempt], at };
}

function holdsAny(object: JsonObject): boolean {
  return Object.values(object).some((value) => value !== undefined);
}
