// Questions to a provider that spend no tokens.

import { UserError } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import { type ModelSpec, NO_JUDGE } from "../../core/models/model";
import { type ModelName, PROVIDER_NAMES, type ProviderName } from "../../core/models/model-name";
import type { RowError } from "../../core/runs/verdict";
import { confirmModel, fetchModels, usableNames } from "../../providers/catalog";
import type { ModelOptions, UnlistedServer } from "../../providers/provider";
import { PROVIDERS } from "../../providers/providers";
import { connect, type Connection, modelOptionsFor } from "./connect";

const PROBE_TIMEOUT_MS = 8000;

export interface ProviderDescription {
  name: ProviderName;
  title: string;
  defaultBaseUrl?: string;
  /** It has an address in each region, of which the default is one. */
  regional: boolean;
  keyVariable?: string;
  keyRequired: boolean;
  /** Without the provider's name. */
  exampleModel?: string;
}

interface Health {
  ok: boolean;
  code?: string;
  message: string;
}

export function describeProviders(): ProviderDescription[] {
  return PROVIDER_NAMES.map((name) => {
    const { title, server, exampleModel } = PROVIDERS[name];
    const { defaultBaseUrl, keyVariable, keyRequired = false } = server ?? {};
    const regional = server?.regionalBaseUrl !== undefined;
    return { name, title, defaultBaseUrl, regional, keyVariable, keyRequired, exampleModel };
  });
}

/** The chat models that are not retired. The names are the provider's own, without its prefix. */
export async function listModels(
  provider: ModelName["provider"],
  baseUrl: string | undefined,
  connection: Connection,
  signal?: AbortSignal,
): Promise<{ models: string[] } | { error: RowError }> {
  const { server } = PROVIDERS[provider];
  if (!server || "probe" in server) return { models: [] };
  try {
    const { options } = await modelOptionsFor({ model: `${provider}:MODEL`, baseUrl }, connection);
    const models = await fetchModels(server, { ...options, name: provider }, signal);
    return { models: server.catalog.hidesNames ? [] : usableNames(models) };
  } catch (error) {
    return { error: explain(error) };
  }
}

/** Whether the server answers, takes the key and has the model. */
export async function checkModel(
  spec: ModelSpec,
  connection: Connection,
  signal?: AbortSignal,
): Promise<Health> {
  if (spec.model === NO_JUDGE) return { ok: true, message: "This suite needs no judge." };
  try {
    const { provider, options } = await modelOptionsFor(spec, connection);
    const { server } = PROVIDERS[provider];
    if (server && "probe" in server)
      return { ok: true, message: await probe(server, options, signal) };
    if (server) return { ok: true, message: await confirmModel(server, options, signal) };
    await connect(spec, connection);
    return { ok: true, message: `${spec.model} is ready.` };
  } catch (error) {
    return { ok: false, ...explain(error) };
  }
}

async function probe(
  server: UnlistedServer,
  options: ModelOptions,
  cancelled?: AbortSignal,
): Promise<string> {
  const timeout = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const signal = cancelled ? AbortSignal.any([cancelled, timeout]) : timeout;
  return server.probe(options, signal).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    const message = `${options.baseUrl} did not answer in time. Check the address and any proxy.`;
    throw new CallError("timeout", "retry", message);
  });
}

function explain(error: unknown): RowError {
  if (error instanceof CallError) return { code: error.code, message: error.message };
  if (error instanceof UserError) return { code: "setup", message: error.message };
  throw error;
}
