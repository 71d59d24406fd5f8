import { asText, isObject } from "../core/json";
import { CallError, type Remedy } from "../core/models/call-error";
import { excerpt } from "../core/text";
import type { ModelOptions } from "./provider";
import type { HttpResponse } from "./transport";

const SPENT_CREDIT = /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_exceeded/;
const TOO_LONG =
  /context.(length|size|window)|maximum context|(prompt|input|request) (is )?too (long|large)/i;
const MODERATION = /moderation|flagged|content.(policy|filter)/i;

interface ServerError {
  /** Its code and type, joined. */
  codes: string;
  message: string;
}

/** Tolerates any body. */
function readError(body: unknown, text: string): ServerError {
  const error = isObject(body) ? (body.error ?? body) : text;
  if (!isObject(error)) return { codes: "", message: asText(error) };
  const codes = [error.code, error.type].map((code) => asText(code ?? "")).join(" ");
  return { codes, message: asText(error.message ?? error.detail ?? "") };
}

export function classifyFailure(
  { status, headers, text }: HttpResponse,
  body: unknown,
  { name, baseUrl }: ModelOptions,
): CallError {
  const { codes, message } = readError(body, text);
  const said = excerpt(message, 300).replace(/\.$/, "");
  function failure(code: string, remedy: Remedy, what: string, cure: string): CallError {
    const quoted = said === "" ? `HTTP ${status}` : `HTTP ${status}: ${said}`;
    return new CallError(code, remedy, `${what} (${quoted}). ${cure}`, {
      waitMs: waitHint(headers),
    });
  }

  if (status >= 300 && status < 400) {
    return failure("redirect", "stop-run", `${baseUrl} redirects`, "Use the final address.");
  }
  if (status === 403 && MODERATION.test(message)) {
    return failure("refused", "fail-row", "The judge refused this row", "Try another judge.");
  }
  if (status === 401 || status === 403) {
    return failure("auth", "stop-run", `${baseUrl} refused access`, "Check the key.");
  }
  if (status === 402 || SPENT_CREDIT.test(codes)) {
    const cure = "Add credit, then run again: finished rows are kept.";
    return failure("quota", "stop-run", `The credit for ${name} is spent`, cure);
  }
  if (status === 404) {
    const cure = "Check the model's name, and that the address ends in /v1.";
    return failure("model-not-found", "stop-run", `${baseUrl} does not serve ${name}`, cure);
  }
  if (status === 413 || TOO_LONG.test(`${codes} ${message}`)) {
    const cure = "Shorten it, or use a judge with a larger context.";
    return failure("too-long", "fail-row", "The row is too long for the judge", cure);
  }
  if (status === 429) {
    const cure = "Try again, or lower concurrency.";
    return failure("rate-limit", "retry", "The judge is limiting the rate of calls", cure);
  }
  if (status >= 400 && status < 500 && status !== 408 && status !== 409) {
    const cure = "Check the judge's settings.";
    return failure("rejected", "fail-row", "The judge rejected the request", cure);
  }
  return failure("server", "retry", "The judge's server failed", "Try again.");
}

function waitHint(headers: HttpResponse["headers"]): number | undefined {
  const milliseconds = Number(headers["retry-after-ms"]);
  if (milliseconds >= 0) return milliseconds;
  const hint = String(headers["retry-after"]);
  const wait = /^[\d.]+$/.test(hint) ? Number(hint) * 1000 : Date.parse(hint) - Date.now();
  return wait >= 0 ? wait : undefined;
}
