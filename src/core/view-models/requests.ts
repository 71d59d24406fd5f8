// What a row would send, as plain data. The preview and `run --dry-run` only lay it out.
import type { JsonObject } from "../json";
import type { ModelRequest } from "../models/model";

const ROLE_TITLES = { target: "Target", simulator: "Simulated user", judge: "Judge" };

export interface PlannedRequest extends ModelRequest {
  to: keyof typeof ROLE_TITLES;
  /** Tells a row's requests apart, as in "B shown first". */
  title: string;
  /** `PROVIDER:MODEL`, or a program's command or address. */
  model: string;
  baseUrl?: string;
  maxTokens?: number;
  params?: JsonObject;
  /** Its reply is in the cache. */
  cached: boolean;
}

export interface RowRequests {
  variant?: string;
  id: string;
  line: number;
  requests: PlannedRequest[];
  /** Why a request is missing, or is not yet as it will be. */
  notes: string[];
}

/** "Judge, B shown first · PROVIDER:MODEL" */
export function requestTitle(request: PlannedRequest, all: PlannedRequest[]): string {
  const { to, title, model, cached } = request;
  const role = ROLE_TITLES[to];
  const isOneOfSeveral = all.some((other) => other !== request && other.to === to);
  const name = title.startsWith(role) ? title : `${role}, ${title}`;
  return [isOneOfSeveral ? name : role, model, ...(cached ? ["cached"] : [])].join(" · ");
}

interface Part {
  title: string;
  json: string;
}

/** All that goes with the messages, each part as JSON under its title. */
export function requestParts(request: PlannedRequest): Part[] {
  const { schema, params, maxTokens } = request;
  const parameters = (params ?? maxTokens) === undefined ? undefined : { ...params, maxTokens };
  return [...toolParts(request), ...asParts({ Parameters: parameters, "Reply schema": schema })];
}

export function toolParts(request: ModelRequest): Part[] {
  const { tools, providerTools, toolChoice, parallelCalls } = request;
  return asParts({
    Tools: tools,
    "Built-in tools": providerTools,
    "Tool choice": toolChoice,
    "Parallel calls": parallelCalls,
  });
}

function asParts(parts: JsonObject): Part[] {
  return Object.entries(parts).flatMap(([title, value]) =>
    value === undefined ? [] : { title, json: JSON.stringify(value, null, 2) },
  );
}
