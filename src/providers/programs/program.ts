import type { Endpoint, ModelReply } from "../../core/models/model";
import { reportedUsage } from "./reported-usage";

export const MOST_OUTPUT_BYTES = 4 * 1024 * 1024;

export const TOO_MUCH_OUTPUT = "gave more than 4 MB for one row. Return only the answer.";

export interface ProgramOptions extends Pick<
  Endpoint,
  "name" | "identity" | "maxConcurrency" | "reportsUsage"
> {
  /** Takes keys out of a text, before it can reach a journal. */
  conceal: (text: string) => string;
}

/** The author's program is likely to call paid models, at a cost that cannot be seen from here. */
export function programEndpoint(
  { name, identity, maxConcurrency, reportsUsage }: ProgramOptions,
  endpoint: string,
): Endpoint {
  return { name, identity, maxConcurrency, reportsUsage, endpoint, paid: true, unmetered: true };
}

/** A program that prints its answer adds a line break, and on Windows perhaps a byte-order mark. */
export function programReply(printed: string, { reportsUsage }: ProgramOptions): ModelReply {
  const text = printed.replace(/^\ufeff/, "").trimEnd();
  return { text, usage: reportsUsage ? reportedUsage(text) : { inputTokens: 0, outputTokens: 0 } };
}
