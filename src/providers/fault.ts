import { asText, isObject, type JsonObject, tryParse } from "../core/json";
import type { HttpResponse } from "./transport";

/** What a server said went wrong, in one shape for every API. */
export interface Fault {
  /** The response's status. */
  httpStatus: number;
  /** The same, unless an error that came under status 200 names its own. */
  status: number;
  headers: HttpResponse["headers"];
  /** Its codes, types and reasons, joined. */
  codes: string;
  message: string;
  /** The error as it was sent. */
  error: JsonObject;
  details: JsonObject[];
}

/** The error that a body holds, if any. Gateways put a late one inside the first choice. */
export function errorIn(body: unknown): unknown {
  if (Array.isArray(body)) return errorIn(body[0]);
  if (!isObject(body)) return undefined;
  return body.error || objectsIn(body.choices)[0]?.error || undefined;
}

/** Tolerates any body. */
export function readFault({ status, headers, text }: HttpResponse, body: unknown): Fault {
  const error = withCause(errorOf(body, text));
  const details = objectsIn(error.details);
  const codes = [
    error.code,
    error.type,
    error.status,
    // AWS names the kind of error in a header.
    headers["x-amzn-errortype"],
    ...details.flatMap((detail) => [detail.reason, detail.error_code]),
    ...details.flatMap((detail) => objectsIn(detail.violations)).map(({ quotaId }) => quotaId),
  ];
  const ownStatus = Number(error.code);
  return {
    httpStatus: status,
    status: status === 200 && ownStatus >= 400 && ownStatus < 600 ? ownStatus : status,
    headers,
    codes: codes.filter((code) => typeof code === "string").join(" "),
    message: asText(error.message ?? error.Message ?? describeDetail(error.detail)),
    error,
    details,
  };
}

function errorOf(body: unknown, text: unknown): JsonObject {
  const found = errorIn(body) ?? (isObject(body) ? body : text);
  return isObject(found) ? found : { message: found };
}

/** OpenRouter says only "Provider returned error", and has the provider's own answer in `raw`. */
function withCause(error: JsonObject): JsonObject {
  const raw = isObject(error.metadata) ? error.metadata.raw : undefined;
  if (!raw) return error;
  const cause = errorOf(typeof raw === "string" ? tryParse(raw) : raw, raw);
  const said = asText(cause.message ?? describeDetail(cause.detail)) || asText(raw);
  const message = [error.message, said].filter(Boolean).map(asText).join(": ");
  // The status stays the gateway's, as does the code that holds it.
  const type = [error.type, cause.code, cause.type].filter((code) => typeof code === "string");
  return { ...cause, ...error, message, type: type.join(" ") };
}

/** Python servers list what failed validation, and echo the input, which is left out. */
function describeDetail(detail: unknown): string {
  if (!Array.isArray(detail)) return asText(detail ?? "");
  return objectsIn(detail)
    .map(({ loc, msg }) => `${asText(loc ?? "")}: ${asText(msg ?? "")}`)
    .join("; ");
}

function objectsIn(value: unknown): JsonObject[] {
  return (Array.isArray(value) ? value : [value]).filter(isObject);
}
