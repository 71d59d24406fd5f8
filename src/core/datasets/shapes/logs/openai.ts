import { isObject, type JsonObject } from "../../../json";
import { errorText, field, inside, type LogEntry, type LogFormat, textOfField } from "./entry";

const NO_QUESTIONS =
  "A batch's output file has no questions, so only checks can score it. For a judge, put the lines " +
  'of the batch\'s input file in the same file: they are joined by "custom_id".';

export const openAiBatch: LogFormat = {
  name: "OpenAI batch",
  signs: ["custom_id"],
  read: readBatchLine,
  join: (call, parts) => parts.map((part) => ({ ...call, ...part })),
};

function readBatchLine(fields: JsonObject): LogEntry | undefined {
  const id = field(fields, "custom_id");
  const request = isObject(fields.body) && "url" in fields ? field(fields, "body") : undefined;
  const response = field(fields, "response");
  const status = textOfField(inside(response, "status_code"));
  const failure = field(fields, "error");
  const isOutput = status !== undefined || (fields.response === null && failure !== undefined);
  if (!id || !(request ?? isOutput)) return undefined;

  const reply = inside(response, "body");
  const refusal = status === undefined || status.startsWith("2") ? undefined : `HTTP ${status}`;
  const error = errorText(failure ?? inside(reply, "error")) ?? refusal;
  const entry = { id, request, reply, error, model: inside(reply, "model") };
  if (!request) return { ...entry, kind: "part", lacksRequest: NO_QUESTIONS };
  return { ...entry, kind: String(fields.url).endsWith("/embeddings") ? "other" : "call" };
}

/** A response that was saved whole. Its request is there only if the author has added it. */
export const openAiResponse: LogFormat = {
  name: "OpenAI response",
  signs: ["object"],
  read(fields) {
    const { object, output, choices } = fields;
    const listed = object === "response" ? output : object === "chat.completion" && choices;
    if (!Array.isArray(listed)) return undefined;
    return {
      kind: "call",
      id: field(fields, "id"),
      request: field(fields, "input", "input_items", "messages", "question", "prompt"),
      reply: { path: object === "response" ? "output" : "choices", value: fields },
      system: field(fields, "instructions"),
      tools: field(fields, "tools"),
      model: field(fields, "model"),
      error: errorText(field(fields, "error")),
      lacksRequest:
        'A saved response has no question, so only checks can score it. For a judge, add its "input".',
    };
  },
};
