// Amazon Bedrock's Converse API, with a Bedrock API key. Requests are not signed.

import * as z from "zod";
import { UserError } from "../core/errors";
import type { JsonObject } from "../core/json";
import { EXAMPLE_MODELS } from "../core/models/example-models";
import type { ModelReply } from "../core/models/model";
import { cacheUsage } from "../core/spending/cost";
import type { SchemaMode } from "./adapter";
import { UNSUPPORTED_KEYWORDS } from "./anthropic";
import { bedrockTool, bedrockTurns, contentSchema, readContent } from "./bedrock-content";
import { cutOff, malformed, refused, ServerFailure, unfinished, unlessEmpty } from "./failures";
import { bearer, postJson, readBody } from "./http";
import { httpModel, splitSystem, ungroup } from "./http-model";
import type { ModelOptions, Provider } from "./provider";
import { withoutKeywords } from "./schema-subset";
import { bedrockToolUse } from "./tool-use";

/** Strict, as other names under amazonaws.com, such as a bucket's, can be anyone's. */
const REGION = "[a-z]{2}(?:-gov)?-[a-z]+-\\d+";
const OWN_ORIGIN = new RegExp(`^https://bedrock-runtime(-fips)?\\.${REGION}\\.amazonaws\\.com$`);
const ARN = new RegExp(`^arn:aws[\\w-]*:[\\w-]+:(${REGION}):`);
const REGION_VARIABLES = ["AWS_REGION", "AWS_DEFAULT_REGION"];
const DEFAULT_REGION = "us-east-1";

/** Where the API wants each field. Any other is the model's own. */
const GROUPS = {
  inferenceConfig: ["maxTokens", "temperature", "topP", "stopSequences"],
  toolConfig: ["tools", "toolChoice"],
};
const OF_MODEL = "additionalModelRequestFields";
const TOP_LEVEL_FIELDS = [
  "outputConfig",
  "guardrailConfig",
  "performanceConfig",
  "serviceTier",
  "requestMetadata",
  "promptVariables",
  "projectIdentifier",
  "additionalModelResponseFieldPaths",
];

const responseSchema = z.object({
  output: z.object({ message: z.object({ content: contentSchema }).default({ content: [] }) }),
  stopReason: z.string().default("end_turn"),
  usage: z
    .object({
      inputTokens: z.number(),
      outputTokens: z.number(),
      cacheReadInputTokens: z.number().catch(0),
      cacheWriteInputTokens: z.number().catch(0),
    })
    .optional()
    .catch(undefined),
});

const STRUCTURED_OUTPUT: SchemaMode = {
  title: "structured output",
  fields(whole) {
    const schema = JSON.stringify(withoutKeywords(whole, UNSUPPORTED_KEYWORDS));
    const structure = { jsonSchema: { name: "judgment", schema } };
    return { outputConfig: { textFormat: { type: "json_schema", structure } } };
  },
};

export const bedrock: Provider = {
  title: "Amazon Bedrock",
  exampleModel: EXAMPLE_MODELS.bedrock,
  server: {
    get defaultBaseUrl() {
      return addressIn(regionOfEnvironment().region ?? DEFAULT_REGION);
    },
    regionalBaseUrl(model) {
      const ofArn = ARN.exec(model)?.[1];
      if (ofArn) return addressIn(ofArn);
      const { variable, region = DEFAULT_REGION, isWrong } = regionOfEnvironment();
      if (!isWrong) return addressIn(region);
      throw new UserError(`${variable} is not a region. Set it to one such as ${DEFAULT_REGION}.`);
    },
    ownOrigins: OWN_ORIGIN,
    keyVariable: "AWS_BEARER_TOKEN_BEDROCK",
    keyRequired: true,
    keyedHosts: /\.amazonaws\.com$/,
    normalize: (baseUrl) => baseUrl.replace(/\/model\/.+\/converse$/, ""),
    headers: bearer,
    // The list of models is on another host, for which the key was not given.
    async probe(options, signal) {
      // No model can be run with this, so it costs nothing.
      const body = { messages: [], inferenceConfig: { maxTokens: 0 } };
      await converse(options, body, signal).catch((error: unknown) => {
        const codes =
          error instanceof ServerFailure && error.code === "rejected" && error.fault.codes;
        if (!codes || !codes.includes("ValidationException")) throw error;
      });
      return `${options.baseUrl} answers, and did not refuse the key. Only a call can show whether it may use ${options.model}.`;
    },
  },
  create: (options) =>
    httpModel(options, {
      schemaModes: [STRUCTURED_OUTPUT],
      schemaWords:
        /output.?config(?!\.effort)|text.?format|structured.output|(?<!input_?)schema|grammar/i,
      limitNames: ["maxTokens"],
      params: [...Object.keys(GROUPS), OF_MODEL].reduce(ungroup, options.params),
      imageRoles: ["user", "tool"],
      tools: (tools) => tools.map(bedrockTool),
      toolUse: bedrockToolUse,
      async call(messages, fields, signal) {
        const { system, turns } = splitSystem(messages);
        const body = {
          ...grouped(fields),
          ...(system && { system: [{ text: system }] }),
          messages: bedrockTurns(turns, options.name),
        };
        return readResponse(await converse(options, body, signal));
      },
    }),
};

function addressIn(region: string): string {
  return `https://bedrock-runtime.${region}.amazonaws.com`;
}

function regionOfEnvironment(): { variable?: string; region?: string; isWrong?: boolean } {
  const variable = REGION_VARIABLES.find((name) => process.env[name]?.trim());
  if (variable === undefined) return {};
  const region = process.env[variable]?.trim() ?? "";
  return new RegExp(`^${REGION}$`).test(region) ? { region } : { variable, isWrong: true };
}

function grouped(fields: JsonObject): JsonObject {
  const body: JsonObject = {};
  const groups: Record<string, JsonObject> = {};
  for (const [name, value] of Object.entries(fields)) {
    const [group = OF_MODEL] =
      Object.entries(GROUPS).find(([, names]) => names.includes(name)) ?? [];
    if (TOP_LEVEL_FIELDS.includes(name)) body[name] = value;
    else groups[group] = { ...groups[group], [name]: value };
  }
  return { ...body, ...groups };
}

async function converse(
  options: ModelOptions,
  body: JsonObject,
  signal: AbortSignal,
): Promise<JsonObject> {
  // An id may hold colons, and an ARN slashes too.
  const path = `/model/${encodeURIComponent(options.model)}/converse`;
  try {
    return await postJson(options, { path, headers: bearer(options.key), body, signal });
  } catch (error) {
    throw error instanceof ServerFailure ? reread(error, options) : error;
  }
}

/** Bedrock's statuses say little: a wrong model and a full quota are both a 400. */
function reread(failure: ServerFailure, { name, baseUrl }: ModelOptions): ServerFailure {
  const { fault } = failure;
  const wrongModel = (cure: string): ServerFailure => {
    const what = `${baseUrl} does not serve ${name}`;
    return new ServerFailure(fault, { code: "model-not-found", remedy: "stop-run", what, cure });
  };
  const temporary = (code: string, what: string): ServerFailure =>
    new ServerFailure(fault, { code, remedy: "retry", what, cure: "Try again later." });

  if (/on-demand throughput/.test(fault.message)) {
    return wrongModel("Name its inference profile, which starts with global., us. or eu.");
  }
  if (failure.code === "model-not-found" || /model identifier is invalid/.test(fault.message)) {
    return wrongModel(
      "Check the model's id, and the region, which comes from baseUrl or AWS_REGION.",
    );
  }
  if (fault.codes.includes("ServiceQuotaExceeded")) {
    return temporary("rate-limit", `${name} is over the account's quota`);
  }
  if (fault.codes.includes("ModelNotReady")) return temporary("overloaded", `${name} is not ready`);
  return fault.status === 424 ? temporary("server", `${name} failed`) : failure;
}

function readResponse(body: JsonObject): ModelReply {
  const { output, stopReason: reason, usage } = readBody(responseSchema, body);
  const reply = {
    ...readContent(output.message.content),
    usage: usage && {
      inputTokens: usage.inputTokens + usage.cacheReadInputTokens + usage.cacheWriteInputTokens,
      outputTokens: usage.outputTokens,
      ...cacheUsage(usage.cacheReadInputTokens, usage.cacheWriteInputTokens),
    },
  };
  switch (reason) {
    case "end_turn":
    case "stop_sequence":
      return unlessEmpty(reply);
    case "tool_use":
      if (reply.toolCalls?.length) return reply;
      throw unfinished(reply, reason);
    case "max_tokens":
      throw cutOff(reply);
    case "model_context_window_exceeded":
      throw cutOff(reply, "Shorten the row, or use a model with a larger context.");
    case "guardrail_intervened":
      throw refused(reply, "a guardrail stopped it");
    case "content_filtered":
      throw refused(reply, "its content filter stopped the reply");
    case "malformed_model_output":
      throw malformed(reply, reason);
    default:
      throw unfinished(reply, reason);
  }
}
