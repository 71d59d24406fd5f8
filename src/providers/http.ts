import { codeOf, messageOf } from "../core/errors";
import { isObject, type JsonObject, tryParse } from "../core/json";
import { CallError } from "../core/models/call-error";
import { classifyFailure } from "./failures";
import type { ModelOptions } from "./provider";
import type { HttpResponse } from "./transport";

const NO_SERVER = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const BAD_CERTIFICATE = /CERT|SSL|SELF_SIGNED|UNABLE_TO_VERIFY/;

/** Other keys are placeholders for local servers, and would match ordinary words. */
const LOOKS_SECRET = /^(?=.*\d).{8,}|^.{16,}/;

interface JsonCall {
  path: string;
  headers: Record<string, string>;
  body: JsonObject;
  signal: AbortSignal;
}

/** Gives the body of a good response, and throws a `CallError` for anything else. */
export async function postJson(options: ModelOptions, call: JsonCall): Promise<JsonObject> {
  const { key, baseUrl } = options;
  let response: HttpResponse;
  try {
    response = await options.transport({
      method: "POST",
      url: baseUrl + call.path,
      headers: { "content-type": "application/json", ...call.headers },
      body: JSON.stringify(call.body),
      signal: call.signal,
    });
  } catch (error) {
    throw connectionFailure(error, baseUrl);
  }

  // Servers echo a key that they refuse, and their messages end up in journals.
  const secret = key !== undefined && LOOKS_SECRET.test(key);
  const text = secret ? response.text.replaceAll(key, "[key]") : response.text;
  const body = tryParse(text);
  if (response.status === 200 && isObject(body) && !body.error) return body;
  throw classifyFailure({ ...response, text }, body, options);
}

function connectionFailure(error: unknown, baseUrl: string): CallError {
  const code = codeOf(error) ?? "";
  if (NO_SERVER.test(code)) {
    const message = `Cannot reach ${baseUrl} (${code}). Check the address, and that the server is running.`;
    return new CallError("unreachable", "retry", message, { stopsRunIfLasting: true });
  }
  if (BAD_CERTIFICATE.test(code)) {
    const message = `Cannot make a secure connection to ${baseUrl} (${code}). Check the address, or trust its certificate with NODE_EXTRA_CA_CERTS.`;
    return new CallError("certificate", "stop-run", message);
  }
  const message = `The connection to ${baseUrl} broke: ${messageOf(error)}. Try again.`;
  return new CallError("connection", "retry", message);
}
