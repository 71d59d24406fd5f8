import { asText, isObject, type JsonObject } from "../../../json";
import { structured } from "../reading/literal";
import { meaningOf } from "../reading/names";
import { isBlank, isList, keyOf, listOf, member } from "../reading/values";
import type { Found } from "../shape";
import { field, inside, type LogEntry, type LogFormat, textOfField, wordIn } from "./entry";
import { attributesIn, indexed, untyped } from "./otel-values";

const MODEL_CALLS = /^(chat|text_completion|completion|generate_content)$/;
const AGENT_WORK = /^invoke_(agent|workflow)$/;
const OTHER_WORK = /embed|tool|retriev|rerank|agent|chain|task/;
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const FLAT_NAME = /^(?:attributes\.)?(gen_ai\..+|llm\.request\..+|error\.type)$/;
const FLAT_SIGNS = [
  "operation.name",
  "request.model",
  "input.messages",
  "prompt",
  "prompt.0.content",
];
/** Members that only a part of a message has. */
const PART_KEYS = ["text", "image_url", "tool_use", "tool_result", "tool_use_id", "input"];

const NO_MESSAGES =
  "This span does not hold its messages. Record them, as with " +
  "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT, and if they are exported as logs, " +
  "put those in the same file.";

interface SpanEvent {
  name: string;
  members: JsonObject;
}

export const openTelemetry: LogFormat = {
  name: "OpenTelemetry GenAI",
  signs: [
    "attributes",
    "span_id",
    "context.span_id",
    ...FLAT_SIGNS.flatMap((name) => [`gen_ai.${name}`, `attributes.gen_ai.${name}`]),
  ],
  read: readSpan,
  join(span, records) {
    const events = [...listOf(structured(span?.events)), ...records];
    return [{ ...(span ?? records[0]), events }];
  },
};

function readSpan(fields: JsonObject): LogEntry | undefined {
  const idOf = (name: string): Found | undefined =>
    field(fields, name, `context.${name}`) ??
    inside(field(fields, "context", "span_context", "_span_context"), name);
  const id = idOf("span_id");
  const traceId = textOfField(idOf("trace_id"));
  const { attributes, paths } = gatherAttributes(fields);
  const isGenAi = Object.keys(attributes).some((key) => key.startsWith("gen_ai."));
  // An author's own row may carry the ids of the span that it was taken from.
  if (Object.keys(fields).some(isRowField)) return undefined;
  const isSpan = id && traceId && field(fields, "start_time", "attributes", "duration", "name");
  const isOtlp = keyOf(fields, "start_time_unix_nano", "time_unix_nano", "observed_time_unix_nano");
  if (!isGenAi && !isSpan && !isOtlp) return undefined;
  const eventName = "events" in fields ? "" : readEvent({ ...fields, name: "" }).name;
  if (id && eventName.startsWith("gen_ai.")) return { kind: "part", id, traceId };

  const events = listOf(structured(member(fields, "events"))).map(readEvent);
  // Some libraries put the same attributes on an event.
  const all = [attributes, ...events.map(({ members }) => members)];
  function attribute(...names: string[]): Found | undefined {
    for (const name of names) {
      const value = all.map((one) => one[name]).find((one) => !isBlank(one));
      if (value !== undefined) return { path: paths.get(name) ?? "events", value };
    }
    return undefined;
  }
  function spread(prefix: string, read: (item: JsonObject) => unknown): Found | undefined {
    return listed(`${prefix}.*`, indexed(attributes, prefix).map(read));
  }

  const request =
    attribute("gen_ai.input.messages") ??
    spread("gen_ai.prompt", (item) => indexedMessage(item, "user")) ??
    attribute("gen_ai.prompt") ??
    listed("events", events.flatMap(askedIn));
  const reply =
    attribute("gen_ai.output.messages") ??
    spread("gen_ai.completion", (item) => indexedMessage(item, "assistant")) ??
    attribute("gen_ai.completion") ??
    listed("events", events.flatMap(answeredIn));
  const model = attribute("gen_ai.response.model", "gen_ai.request.model");
  const operation = wordIn(attribute("gen_ai.operation.name", "llm.request.type"));
  const parent =
    field(fields, "parent_span_id", "parent_id") ??
    inside(field(fields, "parent_span_context"), "span_id");
  return {
    kind:
      attribute("gen_ai.tool.name") && operation === undefined
        ? "unknown"
        : kindOf(operation, { request, reply, model }),
    id,
    traceId,
    parentId: textOfField(parent),
    request,
    reply,
    model,
    system: attribute("gen_ai.system_instructions", "gen_ai.system.instructions"),
    tools: attribute("gen_ai.tool.definitions") ?? spread("llm.request.functions", (tool) => tool),
    error: errorOf(fields, attribute("exception.message", "error.type")),
    lacksRequest: NO_MESSAGES,
  };
}

function isRowField(name: string): boolean {
  return meaningOf(name)?.field === "input" || name === "messages";
}

function kindOf(
  operation: string | undefined,
  { request, reply, model }: Pick<LogEntry, "request" | "reply" | "model">,
): LogEntry["kind"] {
  if (operation === undefined) return (request ?? model) ? "call" : "unknown";
  if (MODEL_CALLS.test(operation)) return "call";
  if (AGENT_WORK.test(operation)) return "work";
  // The convention lets a library name its own operations.
  return request && reply && !OTHER_WORK.test(operation) ? "call" : "other";
}

/** A flat export has a field for each attribute. */
function gatherAttributes(fields: JsonObject): {
  attributes: JsonObject;
  paths: Map<string, string>;
} {
  const nested = field(fields, "attributes", "span_attributes");
  const attributes = { ...attributesIn(nested?.value) };
  const paths = new Map(Object.keys(attributes).map((key) => [key, `${nested?.path}.${key}`]));
  for (const [path, value] of Object.entries(fields)) {
    const name = FLAT_NAME.exec(path.trim().toLowerCase().replaceAll(" ", "_"))?.[1];
    if (name === undefined || isBlank(value)) continue;
    attributes[name] = value;
    paths.set(name, path);
  }
  return { attributes, paths };
}

function errorOf(fields: JsonObject, detail: Found | undefined): string | undefined {
  const status = field(fields, "status");
  const code = inside(status, "code", "status_code") ?? field(fields, "status_code", "status.code");
  if (!/^(2|(STATUS_CODE_)?ERROR)$/i.test(textOfField(code ?? status) ?? "")) return undefined;
  const said = inside(status, "message", "description") ?? field(fields, "status_message");
  return textOfField(said ?? detail) ?? "";
}

function listed(path: string, items: unknown[]): Found | undefined {
  return items.length > 0 ? { path, value: items } : undefined;
}

/** An event of a span has its message in attributes, and a log's record in its body. */
function readEvent(event: unknown): SpanEvent {
  const attributes = attributesIn(member(event, "attributes"));
  const body = structured(untyped(member(event, "body")) ?? attributes["gen_ai.event.content"]);
  const name = member(event, "event_name") ?? attributes["event.name"] ?? member(event, "name");
  return { name: asText(name ?? ""), members: { ...attributes, ...(isObject(body) && body) } };
}

function askedIn({ name, members }: SpanEvent): JsonObject[] {
  const role = MESSAGE_EVENT.exec(name)?.[1];
  // With capture off, the events are there and their content is not.
  const isEmpty = member(members, "content", "tool_calls") === undefined;
  return role && !isEmpty ? [message({ tool_call_id: members.id, ...members }, role)] : [];
}

function answeredIn({ name, members }: SpanEvent): JsonObject[] {
  if (name !== "gen_ai.choice") return [];
  const said = structured(members.message);
  const isMessage = isObject(said) && member(said, "role", "content", "tool_calls") !== undefined;
  const own = isMessage ? said : { content: members.message ?? members.content };
  return [message({ finish_reason: members.finish_reason ?? "", ...own }, "assistant")];
}

function indexedMessage(item: JsonObject, role: string): JsonObject {
  const calls = indexed(item, "tool_calls").map((call) => ({
    id: call.id,
    name: call.name ?? call["function.name"],
    arguments: call.arguments ?? call["function.arguments"],
  }));
  return message(calls.length > 0 ? { ...item, tool_calls: calls } : item, role);
}

/** An attribute holds only text, so a list of parts comes as its JSON. */
function message(members: JsonObject, role: string): JsonObject {
  const parts = structured(members.content);
  const isPart = (part: unknown): boolean => member(part, ...PART_KEYS) !== undefined;
  const hasParts = isList(parts) && parts.length > 0 && parts.every(isPart);
  return {
    role: members.role ?? role,
    content: hasParts ? parts : (members.content ?? null),
    tool_calls: structured(members.tool_calls),
    tool_call_id: members.tool_call_id,
    finish_reason: members.finish_reason,
  };
}
