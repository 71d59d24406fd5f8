import { asText, isObject, type JsonObject } from "../json";
import { plainName } from "../text";
import type { ChatMessage, RowContent } from "./row";

/** Each standard field, and the other names that it goes by. */
const FIELD_NAMES = {
  id: [],
  input: ["question", "prompt", "query"],
  output: ["answer", "response", "completion"],
  reference: ["references", "expected", "expected_output", "ideal", "ground_truth"],
  contexts: ["context"],
  output_a: ["output_1", "response_a"],
  output_b: ["output_2", "response_b"],
  model: [],
  model_a: [],
  model_b: [],
  label: [],
  tags: [],
} satisfies Record<string, string[]>;

type FieldName = keyof typeof FIELD_NAMES;

const TEXT_FIELDS = [
  "output",
  "output_a",
  "output_b",
  "model",
  "model_a",
  "model_b",
  "label",
] as const;

const FIELD_BY_NAME = new Map(
  (Object.keys(FIELD_NAMES) as FieldName[]).flatMap((field) =>
    [field, ...FIELD_NAMES[field]].map((name) => [plainName(name), field] as const),
  ),
);

export interface MappedFields {
  id: string | undefined;
  content: RowContent;
  /** The fields that have no standard meaning. */
  others: JsonObject;
}

/** Gives fields their standard names, or says why that would be a guess. */
export function mapFields(fields: JsonObject): MappedFields | { problem: string } {
  const candidates = new Map<FieldName, string[]>();
  const others: [string, unknown][] = [];
  for (const [name, value] of Object.entries(fields)) {
    const field = FIELD_BY_NAME.get(name) ?? FIELD_BY_NAME.get(plainName(name));
    if (!field) others.push([name, value]);
    else if (value !== null) candidates.set(field, [...(candidates.get(field) ?? []), name]);
  }

  const values: Partial<Record<FieldName, unknown>> = {};
  for (const [field, names] of candidates) {
    const name = names.length === 1 ? names[0] : names.find((candidate) => candidate === field);
    if (name === undefined) {
      const listed = names.map((candidate) => `"${candidate}"`).join(" or ");
      return { problem: `The ${field} could be ${listed}. Rename the right one to "${field}".` };
    }
    values[field] = fields[name];
  }
  const id = values.id === undefined ? "" : asText(values.id);
  return {
    id: id.trim() === "" ? undefined : id,
    content: toContent(values),
    others: Object.fromEntries(others),
  };
}

function toContent(values: Partial<Record<FieldName, unknown>>): RowContent {
  const { input, reference, contexts, tags } = values;
  const content: RowContent = {};
  if (input !== undefined) content.input = asMessages(input) ?? asText(input);
  for (const field of TEXT_FIELDS) {
    if (values[field] !== undefined) content[field] = asText(values[field]);
  }
  if (reference !== undefined) {
    content.reference = isTextList(reference) ? reference : asText(reference);
  }
  if (contexts !== undefined) content.contexts = asList(contexts);
  if (tags !== undefined) content.tags = asList(tags);
  return content;
}

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function asList(value: unknown): string[] {
  return Array.isArray(value) ? value.map(asText) : [asText(value)];
}

function asMessages(value: unknown): ChatMessage[] | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const messages: ChatMessage[] = [];
  for (const item of value) {
    if (!isObject(item) || typeof item.role !== "string") return undefined;
    const { role, ...rest } = item;
    // A message with more than content, such as tool calls, reaches the judge whole.
    const plain = Object.keys(rest).length === 1 && "content" in rest;
    messages.push({ role, content: asText(plain ? rest.content : rest) });
  }
  return messages;
}
