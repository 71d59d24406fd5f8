// Most of a judge's request is the same for every row, and is slow to write as JSON each time.

import type { Message, ModelRequest } from "./model";

const schemaTexts = new WeakMap<object, string>();
let lastSystem = { content: "", json: JSON.stringify({ role: "system", content: "" }) };

function messageJson({ role, content }: Message): string {
  if (role !== "system") return JSON.stringify({ role, content });
  if (content !== lastSystem.content) {
    lastSystem = { content, json: JSON.stringify({ role, content }) };
  }
  return lastSystem.json;
}

export function messagesJson(messages: Message[]): string {
  return `[${messages.map(messageJson).join()}]`;
}

export function schemaJson(schema: ModelRequest["schema"]): string {
  if (!schema) return "null";
  const json = schemaTexts.get(schema) ?? JSON.stringify(schema);
  schemaTexts.set(schema, json);
  return json;
}
