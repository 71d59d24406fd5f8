// Messages that a framework or an API writes in a form of its own, as ordinary ones.

import { asText, isObject, type JsonObject } from "../../../json";
import { isList, listOf, member } from "./values";

const LANGCHAIN_CLASS = /^(Human|AI|System|Tool|Function|Chat)Message(?:Chunk)?$/;
const LANGCHAIN_TYPE = /^(human|ai|system|tool|function|chat)$/;
const CALL_ITEM = /^(\w+)_call(_output)?$/;
/** What an item holds beside its call's arguments. */
const ITEM_KEYS = ["action", "queries", "code", "operation"];

export function plainMessage(source: JsonObject): JsonObject {
  // Most messages need nothing, and every one is asked.
  if ("role" in source) return source;
  return fromLangChain(source) ?? fromResponsesItem(source) ?? source;
}

/** As `dumpd`, `messages_to_dict` and `model_dump` write a message. */
function fromLangChain(source: JsonObject): JsonObject | undefined {
  const { id, type, kwargs, data } = source;
  const named = type === "constructor" && isList(id) ? id.at(-1) : type;
  if (typeof named !== "string") return undefined;
  const role = (LANGCHAIN_CLASS.exec(named) ?? LANGCHAIN_TYPE.exec(named))?.[1]?.toLowerCase();
  const fields = [kwargs, data, source].find(isObject);
  if (!role || !fields || !("content" in fields)) return undefined;

  const parsed = [...listOf(fields.tool_calls), ...listOf(fields.invalid_tool_calls)];
  const raw = listOf(member(fields.additional_kwargs, "tool_calls", "function_call"));
  // Anthropic's calls are among the parts as well.
  const inParts = listOf(fields.content).map((part) => member(part, "call_id", "id"));
  const calls = (parsed.length > 0 ? parsed : raw).filter(
    (call) => !inParts.includes(member(call, "id") ?? call),
  );
  return { ...fields, role: fields.role ?? role, tool_calls: calls };
}

/** The Responses API has a type of item for each of its own tools. */
function fromResponsesItem(item: JsonObject): JsonObject | undefined {
  if (item.type === "mcp_list_tools") return { type: "reasoning" };
  const [, tool, isResult] = CALL_ITEM.exec(String(item.type)) ?? [];
  const id = item.call_id ?? item.id;
  if (!tool || tool === "function" || tool === "tool" || id === undefined) return undefined;
  if (isResult) return { type: "function_call_output", call_id: id, output: item.output };
  const given = Object.entries(item).filter(([key]) => ITEM_KEYS.includes(key));
  // A custom tool takes plain text.
  const input = item.input === undefined ? Object.fromEntries(given) : { input: item.input };
  return {
    type: "function_call",
    id,
    name: item.name ?? tool,
    arguments: item.arguments ?? asText(input),
    result: item.output ?? item.outputs ?? item.results,
    error: item.error ?? item.status === "failed",
  };
}
