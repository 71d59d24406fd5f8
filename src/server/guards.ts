import { isIPv4 } from "node:net";
import rateLimit from "@fastify/rate-limit";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Caller } from "./keys";
import { Refusal, shuttingDown } from "./refusal";
import type { Service } from "./service";

declare module "fastify" {
  interface FastifyRequest {
    /** Set for every route that is not open. */
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** Default: any key. */
    access?: "open" | "admin";
  }
}

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase();
  return ["localhost", "::1", "[::1]"].includes(name) || (isIPv4(name) && name.startsWith("127."));
}

/** Every guard runs before the body is read. */
export async function addGuards(
  app: FastifyInstance,
  { keys, limits, closing }: Service,
  onLoopback: boolean,
): Promise<void> {
  await app.register(rateLimit, {
    global: false,
    max: limits.rateLimit,
    timeWindow: 60_000,
    keyGenerator: ({ caller }) => caller.owner,
  });
  const countRequest = app.createRateLimit();
  // Apart, so that a job can be watched while evaluations fill the service.
  const admitPost = admission(limits.maxRequests);
  const admitOther = admission(limits.maxRequests);

  app.decorateRequest("caller");
  app.addHook("onRequest", async (request, reply) => {
    refuseWebPages(request, onLoopback);
    if (closing.aborted) throw shuttingDown();
    const { access } = request.routeOptions.config;
    if (access === "open") return;

    const caller = keys.identify(request.headers.authorization);
    if (!caller) {
      reply.header("www-authenticate", "Bearer");
      throw new Refusal(401, "unauthorized", "Send a valid key, as Authorization: Bearer KEY.");
    }
    request.caller = caller;
    const rate = await countRequest(request);
    if (!rate.isAllowed && rate.isExceeded) {
      const message = `This key may send ${rate.max} requests a minute. Slow down.`;
      throw new Refusal(429, "rate-limit", message, Math.max(1, rate.ttlInSeconds));
    }
    if (access === "admin" && !caller.admin) {
      throw new Refusal(403, "forbidden", "This needs one of the keys in JUDGELENS_ADMIN_KEYS.");
    }
    (request.method === "POST" ? admitPost : admitOther)(request, reply);
  });
}

/** Any page that the user has open can send requests to loopback, even under its own host name. */
function refuseWebPages({ headers, hostname }: FastifyRequest, onLoopback: boolean): void {
  if (onLoopback && !isLoopback(hostname)) {
    throw new Refusal(403, "bad-host", "The Host header must name localhost or 127.0.0.1.");
  }
  // The service has no page of its own. "none" is an address that the user typed.
  if (headers.origin !== undefined || (headers["sec-fetch-site"] ?? "none") !== "none") {
    throw new Refusal(403, "bad-origin", "Web pages may not call this service. Use a program.");
  }
}

function admission(capacity: number): (request: FastifyRequest, reply: FastifyReply) => void {
  let inProgress = 0;
  return (request, reply) => {
    if (inProgress >= capacity) {
      throw new Refusal(503, "overloaded", "The service is at capacity. Try again shortly.", 1);
    }
    inProgress++;
    onceOver(request, reply, () => inProgress--);
  };
}

/** When the answer is sent, or the client has gone. */
export function onceOver(request: FastifyRequest, reply: FastifyReply, then: () => void): void {
  const { socket } = request.raw;
  if (socket.destroyed) return then();
  let isOver = false;
  function over(): void {
    socket.off("close", over);
    if (!isOver) then();
    isOver = true;
  }
  // A pipelined request's answer has no socket yet, and so would never hear of its closing.
  socket.setMaxListeners(0).on("close", over);
  reply.raw.on("close", over);
}
