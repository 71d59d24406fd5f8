import type * as z from "zod";
import { codeOf, messageOf } from "../core/errors";
import { isObject, type JsonObject, tryParse } from "../core/json";
import { CallError } from "../core/models/call-error";
import { classifyFailure } from "./failures";
import { errorIn, readFault } from "./fault";
import type { ModelOptions } from "./provider";
import { type HttpRequest, type HttpResponse, NO_CONNECTION } from "./transport";
const BAD_CERTIFICATE = /CERT|SSL|SELF_SIGNED|UNABLE_TO_VERIFY/;

/** A shorter one is a placeholder, and would match inside the codes that errors are told by. */
const SHORTEST_KEY = 6;

/** In a good reply, any other key is likelier to be an ordinary word than an echo. */
export const LOOKS_SECRET = /^(?=.*\d).{8,}|^.{16,}/;

interface JsonCall {
  path: string;
  headers: Record<string, string>;
  body: JsonObject;
  signal: AbortSignal;
}

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${key}` } : {};
}

export function postJson(options: ModelOptions, call: JsonCall): Promise<JsonObject> {
  return requestJson(options, {
    method: "POST",
    url: options.baseUrl + call.path,
    headers: { "content-type": "application/json", ...call.headers },
    body: JSON.stringify(call.body),
    signal: call.signal,
  });
}

/** Gives the body of a good response, and throws a `CallError` for anything else. */
export async function requestJson(
  options: ModelOptions,
  request: HttpRequest,
): Promise<JsonObject> {
  const { key = "", headers } = options;
  let response: HttpResponse;
  try {
    response = await options.transport(
      headers ? { ...request, headers: { ...request.headers, ...headers.values } } : request,
    );
  } catch (error) {
    throw error instanceof CallError ? error : connectionFailure(error, options);
  }

  const secrets = [key, ...(headers?.secrets ?? [])].filter((secret) => LOOKS_SECRET.test(secret));
  const reply = tryParse(secrets.reduce(redact, response.text));
  if (response.status === 200 && isObject(reply) && errorIn(reply) === undefined) return reply;
  const text = redactAll(response.text, options);
  throw classifyFailure(readFault({ ...response, text }, tryParse(text)), options);
}

/** Reads a good response's body, which a wrong address or a failing gateway may have replaced. */
export function readBody<Body>(schema: z.ZodType<Body>, body: JsonObject): Body {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  const message = "The server's answer is not a model's reply. Check the address and the provider.";
  throw new CallError("server", "retry", message);
}

/** Servers echo a key that they refuse, and their messages end up in journals. */
export function redact(text: string, key: string | undefined): string {
  if (key === undefined || key.length < SHORTEST_KEY) return text;
  // JSON can escape any character, so it is first brought to one spelling.
  const json = /\\[u/]/.test(text) ? tryParse(text) : undefined;
  const plain = json === undefined ? text : JSON.stringify(json);
  return [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)].reduce(
    (redacted, spelling) => redacted.replaceAll(spelling, "[key]"),
    plain,
  );
}

/** For an error, where even a header that is no secret is left out. */
function redactAll(text: string, { key, headers }: Pick<ModelOptions, "key" | "headers">): string {
  const values = [...Object.values(headers?.values ?? {}), ...(headers?.secrets ?? []), key ?? ""];
  // The longest first, as one may hold another.
  return values.sort((one, other) => other.length - one.length).reduce(redact, text);
}

export function connectionFailure(
  error: unknown,
  { name, baseUrl, ...sent }: Pick<ModelOptions, "name" | "baseUrl" | "key" | "headers">,
): CallError {
  const code = codeOf(error) ?? "";
  if (NO_CONNECTION.test(code)) {
    const message = `Cannot reach ${baseUrl} for ${name} (${code}). Check the address, and that the server is running.`;
    return new CallError("unreachable", "retry", message, { stopsRunIfLasting: true });
  }
  if (BAD_CERTIFICATE.test(code)) {
    const message = `Cannot make a secure connection to ${baseUrl} for ${name} (${code}). Check the address, or trust its certificate with NODE_EXTRA_CA_CERTS.`;
    return new CallError("certificate", "stop-run", message);
  }
  const message = `The connection to ${baseUrl} broke: ${redactAll(messageOf(error), sent)}. Try again.`;
  return new CallError("connection", "retry", message);
}
