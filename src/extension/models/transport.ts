import { directTransport, type HttpResponse, type Transport } from "../../app";
import { codeOf } from "../../core/errors";
import { timeCall } from "../../core/models/call-time";
import { Turnstile } from "./turnstile";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

/** Calls start and end in waves, which would hold up the thread that all extensions share. */
const departures = new Turnstile(4);
const arrivals = new Turnstile(4);

/**
 * Only the global fetch, which the editor patches, knows the user's proxy and certificates.
 * It gives up after five minutes, so a local model, which may be slower, is called directly.
 */
export const editorTransport: Transport = async (request) => {
  const send = LOOPBACK.test(new URL(request.url).hostname) ? directTransport : fetchTransport;
  await departures.pass();
  const response = await send(request);
  await arrivals.pass();
  return response;
};

export const fetchTransport: Transport = async ({ url, method, headers, body, signal }) => {
  try {
    // The first use of fetch loads it, so the clock starts after that.
    const answering = fetch(url, { method, headers, body, signal, redirect: "manual" });
    const stopClock = timeCall(signal);
    const response = await read(await answering);
    stopClock();
    return response;
  } catch (error) {
    throw rootCause(error);
  }
};

async function read({ status, headers, body }: Response): Promise<HttpResponse> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) throw new Error("The server's answer is too long");
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  return { status, headers: Object.fromEntries(headers), text };
}

/** fetch says only "fetch failed", and keeps the error that has a code as its cause. */
function rootCause(error: unknown): unknown {
  const isWrapper = error instanceof Error && codeOf(error) === undefined && error.cause;
  return isWrapper ? rootCause(error.cause) : error;
}
