import type { JsonObject } from "../../../json";
import {
  errorText,
  field,
  inside,
  type LogEntry,
  type LogFormat,
  textOfField,
  wordIn,
} from "./entry";

const KINDS = new Map<unknown, LogEntry["kind"]>([
  ["llm", "call"],
  ["chain", "work"],
  ...["tool", "retriever", "embedding", "prompt", "parser"].map((type) => [type, "other"] as const),
]);

export const langSmith: LogFormat = {
  name: "LangSmith",
  signs: ["run_type", "inputs"],
  read: (fields) => readRun(fields) ?? readExample(fields),
};

function readRun(fields: JsonObject): LogEntry | undefined {
  const kind = KINDS.get(wordIn(field(fields, "run_type")));
  if (!kind || !field(fields, "inputs", "trace_id") || field(fields, "input")) return undefined;
  const extra = field(fields, "extra");
  const parameters = inside(extra, "invocation_params");
  return {
    kind,
    id: field(fields, "id", "run_id"),
    traceId: textOfField(field(fields, "trace_id")),
    parentId: textOfField(field(fields, "parent_run_id")),
    request: field(fields, "inputs"),
    reply: field(fields, "outputs"),
    reference: field(fields, "reference_outputs"),
    tools: inside(parameters, "tools", "functions"),
    model: inside(inside(extra, "metadata"), "ls_model_name") ?? inside(parameters, "model"),
    error: errorText(field(fields, "error")),
    lacksRequest: 'This run has no "inputs". Export it with its inputs and outputs.',
  };
}

function readExample(fields: JsonObject): LogEntry | undefined {
  const request = field(fields, "inputs");
  const dataset = field(fields, "dataset_id") ?? inside(field(fields, "metadata"), "dataset_split");
  if (!request || !dataset) return undefined;
  return { kind: "example", id: field(fields, "id"), request, reply: field(fields, "outputs") };
}
