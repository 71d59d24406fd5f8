import { UserError } from "../core/errors";
import { asText } from "../core/json";
import { CHAT_LIMITS, chatCompletions, modelsCatalog } from "./chat-completions";
import { bearer } from "./http";
import { openaiModel } from "./openai-model";
import type { ModelOptions, Provider } from "./provider";
import { responses } from "./responses";

const VERSION_PARAM = "api-version";
/** The first stable version with schemas. */
const DEFAULT_DATED_VERSION = "2024-10-21";
const DEFAULT_INFERENCE_VERSION = "2024-05-01-preview";
const DATED = /^\d{4}-/;
const DEPLOYMENT = /\/deployments\/[^/]+$/;
/** Foundry's route for the models of other makers. */
const INFERENCE = /(?<!\/|\/deployments)\/models$/;
/** A serverless deployment has a host to itself. */
const SERVERLESS = /\.models\.ai\.azure\.com(\/v1)?$/;
const ENTRA_TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

interface Route {
  baseUrl: string;
  query: string;
}

export const azure: Provider = {
  title: "Azure OpenAI",
  server: {
    exampleBaseUrl: "https://RESOURCE.openai.azure.com",
    keyVariable: "AZURE_OPENAI_API_KEY",
    keyRequired: true,
    // Anyone can own a resource, so none of these hosts is official.
    keyedHosts: /\.azure\.(com|us|cn)$/,
    addressParam: VERSION_PARAM,
    hasResponses: true,
    normalize,
    headers,
    catalog: {
      ...modelsCatalog,
      hidesNames: true,
      url(options) {
        if (INFERENCE.test(options.baseUrl)) return `${versionless(options.baseUrl)}/models`;
        const { baseUrl, query } = route(options);
        return `${baseUrl.replace(DEPLOYMENT, "")}/models${query}`;
      },
    },
  },
  create(options) {
    const { key } = options;
    const params = { ...options.params, [VERSION_PARAM]: null };
    const sent = SERVERLESS.test(options.baseUrl) ? bearer(key) : headers(key);
    const [ofChat, ofResponses] = [route(options), responsesRoute(options)];
    const chat = chatCompletions(
      { ...options, baseUrl: ofChat.baseUrl },
      { path: `/chat/completions${ofChat.query}`, headers: sent },
    );
    const ofOtherMaker = INFERENCE.test(options.baseUrl) || SERVERLESS.test(options.baseUrl);
    return openaiModel(
      options,
      { ...chat, params, limitNames: ofOtherMaker ? CHAT_LIMITS.toReversed() : CHAT_LIMITS },
      responses(
        { ...options, baseUrl: ofResponses.baseUrl, params },
        { path: `/responses${ofResponses.query}`, headers: sent },
      ),
    );
  },
};

function normalize(address: string): string {
  const baseUrl = address.replace(/(?<!\/|\/deployments)\/embeddings$/, "");
  if (/^\/anthropic(\/v1(\/messages)?)?$/.test(new URL(baseUrl).pathname)) {
    throw new UserError(
      `${baseUrl} speaks Anthropic's API. Keep the address, and name the model anthropic:DEPLOYMENT.`,
    );
  }
  if (DEPLOYMENT.test(baseUrl) || INFERENCE.test(baseUrl) || baseUrl.endsWith("/v1"))
    return baseUrl;
  return SERVERLESS.test(baseUrl)
    ? `${baseUrl}/v1`
    : `${baseUrl.replace(/\/openai$/, "")}/openai/v1`;
}

function headers(key: string | undefined): Record<string, string> {
  return key === undefined || ENTRA_TOKEN.test(key) ? bearer(key) : { "api-key": key };
}

/** A dated version exists only on the older routes, of which OpenAI's names the deployment in its path. */
export function route({ baseUrl, model, params }: ModelOptions): Route {
  const version = asText(params[VERSION_PARAM] ?? defaultVersion(baseUrl));
  const deployment = `/deployments/${encodeURIComponent(model)}`;
  const isOlder = DATED.test(version) && !SERVERLESS.test(baseUrl);
  return {
    baseUrl: isOlder ? baseUrl.replace(/\/v1$/, deployment) : baseUrl,
    query: queryOf(version),
  };
}

function responsesRoute({ baseUrl, params, api }: ModelOptions): Route {
  const version = asText(params[VERSION_PARAM] ?? "");
  const current = versionless(baseUrl);
  if (!DATED.test(version)) return { baseUrl: current, query: queryOf(version) };
  // A date that was given for Chat Completions may be older than this API.
  if (api !== "responses") return { baseUrl: current, query: "" };
  return { baseUrl: current.replace(/\/v1$/, ""), query: queryOf(version) };
}

/** The resource's `/openai/v1` route. */
function versionless(baseUrl: string): string {
  return baseUrl.replace(INFERENCE, "/openai/v1").replace(DEPLOYMENT, "/v1");
}

function defaultVersion(baseUrl: string): string {
  if (DEPLOYMENT.test(baseUrl)) return DEFAULT_DATED_VERSION;
  return INFERENCE.test(baseUrl) ? DEFAULT_INFERENCE_VERSION : "";
}

function queryOf(version: string): string {
  return version && `?${VERSION_PARAM}=${encodeURIComponent(version)}`;
}
