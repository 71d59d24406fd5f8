import type { FastifyReply, FastifyRequest } from "fastify";
import { codeOf, UserError } from "../core/errors";
import type { Caller } from "./keys";

/** It holds nothing that the client wrote: even the path is the route's own. */
export function logRequest(request: FastifyRequest, reply: FastifyReply): void {
  logEvent({
    requestId: request.id,
    method: request.method,
    route: request.routeOptions.url ?? null,
    status: reply.statusCode,
    ms: Math.round(reply.elapsedTime),
    caller: (request.caller as Caller | undefined)?.label,
  });
}

/** The message of an unforeseen error might quote a body, so only its place is kept. */
export function logFault(error: unknown, requestId?: string): void {
  if (error instanceof UserError) return logEvent({ requestId, fault: error.message });
  const { name = "Error", stack = "", message = "" } = error instanceof Error ? error : {};
  const frames = stack.replace(message, "").match(/(?<=^ +at ).*/gm);
  logEvent({ requestId, fault: codeOf(error) ?? name, frames });
}

export function logEvent(fields: object): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), ...fields })}\n`);
}
