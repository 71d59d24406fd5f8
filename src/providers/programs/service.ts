import { CallError, type Remedy } from "../../core/models/call-error";
import type { Model } from "../../core/models/model";
import { excerpt } from "../../core/text";
import { readFault } from "../fault";
import { bearer, connectionFailure } from "../http";
import type { HttpResponse, Transport } from "../transport";
import { waitHint } from "../wait-hint";
import {
  MOST_OUTPUT_BYTES,
  programEndpoint,
  type ProgramOptions,
  programReply,
  TOO_MUCH_OUTPUT,
} from "./program";

interface ServiceOptions extends ProgramOptions {
  url: string;
  key: string | undefined;
  keyHeader: string | undefined;
  transport: Transport;
}

/** Posts each row to the author's own service. */
export function serviceModel(options: ServiceOptions): Model {
  const { url, key, keyHeader, transport, conceal } = options;
  const headers = {
    "content-type": "application/json",
    ...(key && keyHeader ? { [keyHeader]: key } : bearer(key)),
  };
  return {
    ...programEndpoint(options, url),
    async complete({ messages }, { signal }) {
      const body = messages[0]?.content;
      const response = await transport({ method: "POST", url, headers, body, signal }).catch(
        (error: unknown) => {
          if (error instanceof CallError) throw error;
          throw connectionFailure(error, { name: "the target", baseUrl: url, key });
        },
      );
      if (Buffer.byteLength(response.text) > MOST_OUTPUT_BYTES) {
        throw new CallError("too-long", "fail-row", `${url} ${TOO_MUCH_OUTPUT}`);
      }
      const text = conceal(response.text);
      if (response.status >= 200 && response.status < 300) return programReply(text, options);
      throw failure({ ...response, text }, options);
    },
  };
}

function failure(response: HttpResponse, { url, key }: ServiceOptions): CallError {
  const { status, text } = response;
  const said = excerpt(text, 300);
  const waitMs = waitHint(readFault(response, undefined));
  const fail = (code: string, remedy: Remedy, cure: string): CallError => {
    const message = `${url} answered HTTP ${status}${said && ` (${said})`}. ${cure}`;
    return new CallError(code, remedy, message, { waitMs });
  };

  if (status < 400) return fail("redirect", "stop-run", "Use the final address.");
  if (status === 401 || status === 403) {
    const cure = key ? "Check the key." : "No key was sent: name one with the target's apiKeyEnv.";
    return fail("auth", "stop-run", cure);
  }
  if (status === 404 || status === 405) {
    return fail("not-found", "stop-run", "Check the url, and that it takes a POST.");
  }
  if (status === 429) return fail("rate-limit", "retry", "Lower the target's concurrency.");
  if (status === 503) return fail("overloaded", "retry", "Try again later.");
  if ([408, 502, 504].includes(status)) return fail("server", "retry", "Try again.");
  return fail("rejected", "fail-row", "See the service's own log.");
}
