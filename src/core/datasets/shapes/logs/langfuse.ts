import type { JsonObject } from "../../../json";
import { matchedName } from "../reading/names";
import { isBlank } from "../reading/values";
import type { Found } from "../shape";
import { field, type LogEntry, type LogFormat, textOfField, unquoted, wordIn } from "./entry";

const KINDS = new Map<unknown, LogEntry["kind"]>([
  ["generation", "call"],
  ["span", "work"],
  ["agent", "work"],
  ["chain", "work"],
  ...["event", "tool", "retriever", "evaluator", "embedding", "guardrail"].map(
    (type) => [type, "other"] as const,
  ),
]);

const NO_INPUT =
  'This record has no "input". Export it with its input and output, which Langfuse can leave out.';

/** Its API and its tables write `traceId`, and its scheduled exports `trace_id`. */
export const langfuse: LogFormat = {
  name: "Langfuse",
  signs: ["trace_id", "bookmarked", "html_path", "source_trace_id"],
  read(fields) {
    const names = new Set(Object.keys(fields).map(matchedName));
    const has = (...wanted: string[]): boolean =>
      wanted.every((one) => names.has(matchedName(one)));
    const own = (...wanted: string[]): Found | undefined => decodedField(fields, wanted);
    const common = { id: own("id"), request: own("input"), lacksRequest: NO_INPUT };

    if (has("input", "expected_output", "source_trace_id")) {
      const kind = wordIn(own("status")) === "archived" ? "other" : "example";
      return { ...common, kind, reply: own("expected_output") };
    }
    if (has("id", "timestamp") && (has("html_path") || has("bookmarked", "name", "tags"))) {
      return { ...common, kind: "work", traceId: textOfField(own("id")), reply: own("output") };
    }
    const type = textOfField(own("type"));
    // An author's own row may name its trace, and have a type such as "tool".
    const isSure = type === type?.toUpperCase() || has("level") || has("start_time");
    const kind = isSure && has("id", "trace_id") ? KINDS.get(wordIn(own("type"))) : undefined;
    if (!kind) return undefined;
    const traceId = textOfField(own("trace_id"));
    // A trace repeats what its outermost span says. Older SDKs give the two one id.
    const trace = kind === "work" && traceId !== textOfField(common.id) ? traceId : undefined;
    const failed = wordIn(own("level")) === "error";
    return {
      ...common,
      kind,
      traceId,
      parentId: textOfField(own("parent_observation_id")) ?? trace,
      reply: own("output"),
      model: own("model", "provided_model_name"),
      error: failed ? (textOfField(own("status_message")) ?? "") : undefined,
    };
  },
};

/** Its CSV has had every cell as JSON, and its payloads may be JSON inside JSON. */
function decodedField(fields: JsonObject, names: string[]): Found | undefined {
  const found = field(fields, ...names);
  const value = unquoted(found?.value);
  return !found || isBlank(value) || value === "null" ? undefined : { ...found, value };
}
