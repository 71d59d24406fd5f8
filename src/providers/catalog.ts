import type { JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { requestJson } from "./http";
import type { ModelOptions, Server } from "./provider";

const TIMEOUT_SECONDS = 8;
const MOST_NAMES_SHOWN = 8;

export async function fetchModels(
  server: Server,
  options: ModelOptions,
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const body = await lookUp(server.catalog.url(options), server, options, signal);
  const models = body && server.catalog.read(body);
  if (models) return models;
  const message = `${options.baseUrl} answers, but gives no list of models. Check the provider, and the address, which usually ends in /v1.`;
  throw new CallError("no-model-list", "stop-run", message);
}

/** Says what was confirmed, or throws a `CallError`. */
export async function confirmModel(
  server: Server,
  options: ModelOptions,
  signal: AbortSignal | undefined,
): Promise<string> {
  const { catalog } = server;
  const { name, model, baseUrl } = options;
  const models = await fetchModels(server, options, signal);
  if (catalog.hidesNames) {
    return `${baseUrl} answers. Only a call can show whether it has the deployment ${model}.`;
  }
  // Ollama lists a name with its tag, on its OpenAI-compatible route too.
  const names = [catalog.listedAs?.(model) ?? model, `${model}:latest`];
  const listed = names.some((candidate) => models.includes(candidate));
  const aliasUrl = catalog.aliasUrl?.(options);
  if (listed || (aliasUrl && (await lookUp(aliasUrl, server, options, signal)))) {
    return `${baseUrl} answers, and serves ${name}.`;
  }
  const more = models.length > MOST_NAMES_SHOWN ? ", …" : "";
  const cure =
    models.length === 0
      ? "It has no models: add one."
      : `Add it, or use one that it has: ${models.slice(0, MOST_NAMES_SHOWN).join(", ")}${more}`;
  throw new CallError("model-not-found", "stop-run", `${baseUrl} does not list ${name}. ${cure}`);
}

/** Undefined if nothing is there. */
async function lookUp(
  url: string,
  server: Server,
  options: ModelOptions,
  cancelled: AbortSignal | undefined,
): Promise<JsonObject | undefined> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const signal = cancelled ? AbortSignal.any([cancelled, timeout]) : timeout;
  const headers = server.headers(options.key);
  try {
    return await requestJson(options, { method: "GET", url, headers, signal });
  } catch (error) {
    if (signal.aborted) {
      const message = `${options.baseUrl} did not answer in time. Check the address and any proxy.`;
      throw new CallError("timeout", "retry", message);
    }
    if (error instanceof CallError && error.code === "model-not-found") return undefined;
    throw error;
  }
}
