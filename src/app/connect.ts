import { UserError } from "../core/errors";
import type { Model, ModelSpec } from "../core/models/model";
import { parseModelName, type ProviderName } from "../core/models/model-name";
import type { JudgingSettings } from "../core/suite/settings";
import { checkAddress } from "../providers/address";
import { PROVIDERS } from "../providers/providers";
import { directTransport } from "../providers/transport";

/** A model's request for a key. Whoever answers must give only a key meant for this origin. */
export interface KeyNeed {
  provider: ProviderName;
  origin: string;
  required: boolean;
  /** Whether this is the provider's own origin. */
  official: boolean;
  /** The environment variable that usually holds the key. */
  variable: string;
}

export interface Connection {
  key: (need: KeyNeed, spec: ModelSpec) => Promise<string | undefined>;
}

interface Endpoint {
  provider: ProviderName;
  model: string;
  baseUrl: string;
  need: KeyNeed | undefined;
}

function endpointOf(spec: ModelSpec): Endpoint {
  const name = parseModelName(spec.model);
  if ("problem" in name) throw new UserError(`The judge ${name.problem}`);
  const { server } = PROVIDERS[name.provider];
  if (!server) return { ...name, baseUrl: "", need: undefined };

  const address = spec.baseUrl ?? server.defaultBaseUrl;
  if (address === undefined) {
    throw new UserError(
      `${spec.model} needs an address, such as http://localhost:8000/v1. ` +
        "Give it as baseUrl in the suite, or as --base-url.",
    );
  }
  const baseUrl = checkAddress(address);
  const { origin } = new URL(baseUrl);
  const official = server.defaultBaseUrl?.startsWith(`${origin}/`) ?? false;
  const need = {
    provider: name.provider,
    origin,
    required: server.keyRequired && official,
    official,
    variable: server.keyVariable,
  };
  return { ...name, baseUrl, need };
}

/** Undefined for a model that takes no key. */
export function keyNeed(spec: ModelSpec): KeyNeed | undefined {
  return endpointOf(spec).need;
}

/** Makes a model ready to be called. It makes no call. */
export async function connect(spec: ModelSpec, connection: Connection): Promise<Model> {
  const { provider, model, baseUrl, need } = endpointOf(spec);
  const key = (need && (await connection.key(need, spec)))?.trim() || undefined;
  if (need?.required && key === undefined) {
    throw new UserError(`${spec.model} needs a key for ${need.origin}, and none was given.`);
  }
  if (key !== undefined && /[^\x21-\x7e]/.test(key)) {
    throw new UserError(`The key for ${baseUrl} holds a space or an odd character. Copy it again.`);
  }
  return PROVIDERS[provider].create({
    name: spec.model,
    model,
    baseUrl,
    key,
    params: spec.params ?? {},
    maxTokens: spec.maxTokens,
    transport: directTransport,
  });
}

/** The judge, then its fallbacks. */
export async function connectJudges(
  { judge, fallback }: Pick<JudgingSettings, "judge" | "fallback">,
  connection: Connection,
): Promise<Model[]> {
  const models: Model[] = [];
  // One at a time, as each may ask the user for a key.
  for (const spec of [judge, ...fallback]) models.push(await connect(spec, connection));
  return models;
}
