import { asText } from "../core/json";
import { chatCompletions, modelsCatalog } from "./chat-completions";
import { bearer } from "./http";
import { httpModel } from "./http-model";
import type { ModelOptions, Provider } from "./provider";

const VERSION_PARAM = "api-version";
/** The first stable version with schemas. */
const DEFAULT_DATED_VERSION = "2024-10-21";
const DEPLOYMENT = /\/deployments\/[^/]+$/;
const ENTRA_TOKEN = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

export const azure: Provider = {
  title: "Azure OpenAI",
  server: {
    exampleBaseUrl: "https://RESOURCE.openai.azure.com",
    keyVariable: "AZURE_OPENAI_API_KEY",
    keyRequired: true,
    // Anyone can own a resource, so none of these hosts is official.
    keyedHosts: /\.azure\.(com|us|cn)$/,
    addressParam: VERSION_PARAM,
    normalize: (baseUrl) =>
      DEPLOYMENT.test(baseUrl) || baseUrl.endsWith("/v1")
        ? baseUrl
        : `${baseUrl.replace(/\/openai$/, "")}/openai/v1`,
    headers,
    catalog: {
      ...modelsCatalog,
      hidesNames: true,
      url(options) {
        const { baseUrl, query } = route(options);
        return `${baseUrl.replace(DEPLOYMENT, "")}/models${query}`;
      },
    },
  },
  create(options) {
    const { baseUrl, query } = route(options);
    const chat = chatCompletions(
      { ...options, baseUrl },
      { path: `/chat/completions${query}`, headers: headers(options.key) },
    );
    return httpModel(options, { ...chat, params: { ...options.params, [VERSION_PARAM]: null } });
  },
};

function headers(key: string | undefined): Record<string, string> {
  return key === undefined || ENTRA_TOKEN.test(key) ? bearer(key) : { "api-key": key };
}

/** A dated version exists only on the older route, which names the deployment in its path. */
export function route({ baseUrl, model, params }: ModelOptions): {
  baseUrl: string;
  query: string;
} {
  const fallback = DEPLOYMENT.test(baseUrl) ? DEFAULT_DATED_VERSION : "";
  const version = asText(params[VERSION_PARAM] ?? fallback);
  const deployment = `/deployments/${encodeURIComponent(model)}`;
  return {
    baseUrl: /^\d{4}-/.test(version) ? baseUrl.replace(/\/v1$/, deployment) : baseUrl,
    query: version && `?${VERSION_PARAM}=${encodeURIComponent(version)}`,
  };
}
