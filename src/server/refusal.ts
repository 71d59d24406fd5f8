import { DatabaseFailure, QUOTA_SPENT, secondsUntilRefill, STORE_DOWN } from "../app";
import { codeOf, UserError } from "../core/errors";
import type { RowError } from "../core/runs/verdict";

/** An answer other than success. Its message is for the caller, and says what to do. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly retryAfterSeconds?: number,
  ) {
    super(message);
  }

  envelope(requestId: string): { error: { code: string; message: string; requestId: string } } {
    return { error: { code: this.code, message: this.message, requestId } };
  }
}

export function invalid(message: string): Refusal {
  return new Refusal(400, "invalid-request", message);
}

export function tooLarge(message: string): Refusal {
  return new Refusal(413, "too-large", message);
}

export function notFound(message: string): Refusal {
  return new Refusal(404, "not-found", message);
}

export function shuttingDown(): Refusal {
  return new Refusal(503, "shutting-down", "The service is shutting down. Try again shortly.", 5);
}

export function storeDown(): Refusal {
  return new Refusal(503, STORE_DOWN, "The database is not available. Try again shortly.", 5);
}

/** The answer for a fault that stopped a run. */
export function failureOf({ code, message }: RowError): Error {
  if (code === QUOTA_SPENT) return new Refusal(429, code, message, secondsUntilRefill());
  if (code === "budget" || code === "daily-budget") return new Refusal(429, code, message);
  if (code === STORE_DOWN) return storeDown();
  if (code === "storage") return new UserError(message);
  return code === "internal" ? new Error(message) : new Refusal(502, "judge-failed", message);
}

/** For work that reads only the request, where every `UserError` is the caller's to fix. */
export function blameRequest(error: unknown): never {
  throw error instanceof UserError ? invalid(error.message) : error;
}

/** What Fastify refused. Undefined for a fault of the service. */
export function refusalFor(error: unknown, bodyLimit: number): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (error instanceof DatabaseFailure && !error.lasting) return storeDown();
  switch (codeOf(error)) {
    case "FST_ERR_CTP_BODY_TOO_LARGE":
      return tooLarge(`The body is over ${bodyLimit} bytes. Send less at a time.`);
    case "FST_ERR_CTP_INVALID_MEDIA_TYPE":
      return new Refusal(415, "not-json", "Send JSON, with Content-Type: application/json.");
    case "FST_ERR_CTP_INVALID_CONTENT_LENGTH":
      return invalid("The body must be UTF-8, and as long as its Content-Length says.");
    case "FST_ERR_BAD_URL":
    case "FST_ERR_MAX_PARAM_LENGTH":
      return invalid("The path is too long, or is not percent-encoded properly.");
    case "ECONNRESET":
      return invalid("The connection closed before the whole body came.");
    default:
      return undefined;
  }
}
