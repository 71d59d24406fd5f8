import { CUSTOM_NAME, CUSTOM_NAME_RULE, register } from "../core/custom/registry";
import { UserError } from "../core/errors";
import { isObject } from "../core/json";
import type { Check, Metric, Provider } from "./public";

export function registerProvider(provider: Provider): void {
  register("provider", {
    ...identify(provider, "provider", "complete"),
    paid: provider.paid,
    accepts: [provider.accepts ?? []].flat(),
    complete: (request) => provider.complete(request),
  });
}

export function registerCheck(check: Check): void {
  register("check", { ...identify(check, "check", "test"), examine: (one) => check.test(one) });
}

export function registerMetric(metric: Metric): void {
  register("metric", {
    ...identify(metric, "metric", "measure"),
    examine: (one) => metric.measure(one),
  });
}

function identify(part: unknown, kind: string, method: string): { name: string; version: string } {
  if (!isObject(part)) throw new UserError(`A ${kind} is written { name, version, ${method} }.`);
  const { name, version } = part;
  if (typeof name !== "string" || !CUSTOM_NAME.test(name)) {
    throw new UserError(`A ${kind} needs a name: ${CUSTOM_NAME_RULE}.`);
  }
  if (typeof version === "string" ? version.trim() === "" : !Number.isFinite(version)) {
    throw new UserError(
      `The ${kind} "${name}" needs a version, such as 1. Raise it whenever its behaviour changes.`,
    );
  }
  if (typeof part[method] !== "function") {
    throw new UserError(`The ${kind} "${name}" needs a function called ${method}.`);
  }
  return { name, version: String(version) };
}
