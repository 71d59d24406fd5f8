import * as z from "zod";
import { messageOf } from "../../core/errors";
import { type HostReply, requestSchema } from "../../protocol/messages";
import type { RunFeed } from "./run-feed";

/** Every request gets a reply, so the page never waits in vain. */
export async function replyTo(
  id: number,
  request: unknown,
  feed: Pick<RunFeed, "answer"> | undefined,
): Promise<HostReply> {
  const parsed = requestSchema.safeParse(request);
  if (!parsed.success) {
    return { type: "error", id, message: `Invalid request: ${z.prettifyError(parsed.error)}` };
  }
  if (!feed) return { type: "error", id, message: "No run is open." };
  try {
    return { type: "result", id, result: await feed.answer(parsed.data) };
  } catch (error) {
    return { type: "error", id, message: messageOf(error) };
  }
}
