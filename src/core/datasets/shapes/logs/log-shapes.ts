import { isObject, type JsonObject } from "../../../json";
import { structured } from "../reading/literal";
import { matchedName, meaningOf } from "../reading/names";
import { isBlank, keyOf } from "../reading/values";
import type { Claims, RowView, Shape } from "../shape";
import { type LogEntry, type LogFormat, unquoted } from "./entry";
import { entryClaims, nameOf } from "./entry-claims";
import { langfuse } from "./langfuse";
import { langSmith } from "./langsmith";
import { openAiBatch, openAiResponse } from "./openai";
import { openTelemetry } from "./otel";
import { readReplies } from "./payloads";

const FORMATS = [openAiBatch, openAiResponse, langSmith, langfuse, openTelemetry];
const SIGNS = new Set(FORMATS.flatMap(({ signs }) => signs.map(matchedName)));
/** What an author may add to a record. All else in it is the log's own. */
const ADDED = /^(reference|contexts|expected_steps|rubric|checks|label|tags)$/;

/** Undefined for a record that is not from a log. */
export function readEntry(fields: JsonObject): { format: LogFormat; entry: LogEntry } | undefined {
  if (!Object.keys(fields).some((name) => SIGNS.has(matchedName(name)))) return undefined;
  for (const format of FORMATS) {
    const entry = format.read(fields);
    if (entry) return { format, entry };
  }
  return undefined;
}

export const LOG_SHAPES = FORMATS.map((format): Shape => ({
  name: format.name,
  signs: format.signs,
  read(row) {
    const read = readEntry(row.fields);
    return read?.format === format ? claimsOfRecord(read.entry, row) : undefined;
  },
}));

function claimsOfRecord(entry: LogEntry, row: RowView): Claims {
  const lacksAnswer = entry.kind === "example" || !entry.reply;
  for (const name of Object.keys(row.fields)) {
    const field = meaningOf(name)?.field;
    // A span's `context` holds its ids.
    const isAdded = ADDED.test(field ?? "") && entry.id?.path.startsWith(`${name}.`) !== true;
    const isAnswer = field === "output" && lacksAnswer && !isBlank(unquoted(row.fields[name]));
    if (isAdded || (isAnswer && row.fields[name] !== "null")) continue;
    row.take(name);
    row.hide(name);
  }
  const claims = entryClaims(entry, row);
  // Without questions, only their ids tell two equal answers apart.
  if (entry.id && !entry.request) row.taken.delete(entry.id.path);
  return claims;
}

/** Named values in `inputs` and `outputs`, as LangSmith and MLflow have them, with no more of a log. */
export const inputsAndOutputs: Shape = {
  name: "Inputs and outputs",
  signs: ["inputs", "outputs"],
  read(row) {
    const free = (name: string): LogEntry["request"] => {
      const found = row.free(name);
      return isObject(structured(found?.value)) ? found : undefined;
    };
    const request = nameOf(row.fields, "input") ? undefined : free("inputs");
    const outputs = nameOf(row.fields, "output") ? undefined : free("outputs");
    const members = structured(outputs?.value);
    // Under any other names, they are several answers to rank.
    const isResult =
      isObject(members) &&
      (nameOf(members, "output") !== undefined ||
        readReplies(members) !== undefined ||
        (request !== undefined && Object.keys(members).length === 1));
    const reply = isResult ? outputs : undefined;
    const inputs = structured(request?.value);
    const asks = isObject(inputs) && (nameOf(inputs, "input") ?? keyOf(inputs, "messages"));
    if (!asks && !reply) return undefined;
    if (request) row.take(request.path);
    if (reply) row.take(reply.path);
    const reference = free("reference_outputs");
    if (reference) row.take(reference.path);
    const claims = entryClaims({ kind: "work", request, reply, reference }, row);
    if (reply && isObject(members) && Object.keys(members).length > 1 && !request) {
      row.notices.push(
        `"${claims.output?.path}" is judged as the answer. If "${reply.path}" holds answers to rank, ` +
          `write fields: { outputs: ${reply.path} } in the suite.`,
      );
    }
    return claims;
  },
};
