import { digest } from "../../../hash";
import { asText, type JsonObject } from "../../../json";
import { readTurns, type Turn } from "../reading/messages";
import { callIdOf } from "../reading/steps";
import { listOf } from "../reading/values";
import { type LogEntry, textOfField } from "./entry";
import { readReplies, readRequest } from "./payloads";

/** How a file's records belong together. Only their ids are kept, and the parts to be joined. */
export class LogIndex {
  /** By the id of their call. */
  readonly parts = new Map<string, JsonObject[]>();
  private readonly ids = new Set<string | undefined>();
  private readonly workIds = new Set<string | undefined>();
  private readonly tracesWithCalls = new Set<string | undefined>();
  private readonly parentsOfCalls = new Set<string | undefined>();
  /** The tool calls that some request has the results of. */
  private readonly continued = new Set<string>();

  add(entry: LogEntry, fields: JsonObject): void {
    const id = textOfField(entry.id);
    if (entry.kind === "part" && id !== undefined) {
      const parts = this.parts.get(id) ?? [];
      this.parts.set(id, parts);
      parts.push(fields);
      return;
    }
    this.ids.add(id);
    if (entry.kind === "work" && entry.request) this.workIds.add(id);
    if (entry.kind !== "call" || !entry.request) return;
    this.tracesWithCalls.add(entry.traceId);
    if (entry.error !== undefined) return;
    this.parentsOfCalls.add(entry.parentId);
    const { question, since } = lastExchange(entry);
    for (const call of since.flatMap(({ calls }) => calls)) {
      this.continued.add(callKey(entry, question, call));
    }
  }

  has(id: string): boolean {
    return this.ids.has(id);
  }

  /** Whether an entry is a `row`, a `step` of a later one, or `none`. */
  useOf(entry: LogEntry): "row" | "step" | "none" {
    const { kind, traceId, parentId, request } = entry;
    if (kind === "other" || kind === "unknown") return "none";
    if (kind === "work") {
      const isCovered = traceId !== undefined && this.tracesWithCalls.has(traceId);
      const isInner = parentId !== undefined && this.workIds.has(parentId);
      return request && !isCovered && !isInner ? "row" : "none";
    }
    if (kind !== "call") return "row";
    // Two tracers, or a framework and its client, each record the same call.
    if (entry.id && this.parentsOfCalls.has(asText(entry.id.value))) return "none";
    const last = readTurns(readReplies(entry.reply?.value)?.[0])?.at(-1);
    if (!last?.calls.length) return "row";
    const { question } = lastExchange(entry);
    const isContinued = (call: unknown): boolean =>
      this.continued.has(callKey(entry, question, call));
    return last.calls.every(isContinued) ? "step" : "row";
  }
}

function lastExchange({ request }: LogEntry): { question: string; since: Turn[] } {
  const input = readRequest(request?.value)?.input;
  const turns = readTurns(listOf(input));
  if (!turns) return { question: asText(input), since: [] };
  const asked = turns.findLastIndex(({ role }) => role === "user");
  // Without the question, a request cannot stand for the calls before it.
  return { question: turns[asked]?.text ?? "", since: asked < 0 ? [] : turns.slice(asked + 1) };
}

/** Some servers number their calls from 1 in each conversation, and Gemini's have no ids. */
function callKey({ traceId }: LogEntry, question: string, call: unknown): string {
  return digest(asText([question, callIdOf(call) ?? [traceId, call]]));
}
