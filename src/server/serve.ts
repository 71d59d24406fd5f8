import { setMaxListeners } from "node:events";
import { type AddressInfo, isIPv6 } from "node:net";
import { type JudgesSetup, openJobs } from "../app";
import { codeOf, UserError } from "../core/errors";
import { isLoopback } from "./guards";
import type { Keys } from "./keys";
import { logFault } from "./log";
import { buildServer } from "./server";
import type { Limits } from "./service";

/** Short of the 10 s after which Docker kills. */
export const GRACE_MS = 8000;
/** For the last refusals to be sent. */
const FAREWELL_MS = 500;

export interface ServeOptions extends Omit<JudgesSetup, "quota"> {
  host: string;
  port: number;
  keys: Keys;
  limits: Limits & { callQuota: number; maxJobs: number; maxJobsPerKey?: number };
  /** Whether it works on jobs itself. */
  work: boolean;
}

export interface Serving {
  address: string;
  /** Takes no more requests, and gives the calls in flight some seconds to end. */
  close(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<Serving> {
  const { host, port, keys, limits, workspace } = options;
  if (!isLoopback(host) && !keys.required) {
    throw new UserError(
      `Others could reach the service at ${host}, so it needs keys. Set JUDGELENS_API_KEYS, or leave out --host.`,
    );
  }
  const { maxJobs, maxJobsPerKey = keys.several ? Math.ceil(maxJobs / 2) : maxJobs } = limits;
  const { judges, quota, jobs, release } = await openJobs({
    ...options,
    callQuota: limits.callQuota,
    capacity: { all: maxJobs, perOwner: maxJobsPerKey },
    onFault: logFault,
  });
  const closing = new AbortController();
  const deadline = new AbortController();
  setMaxListeners(0, deadline.signal);
  const addresses = [options.operator.baseUrl ?? []].flat();
  const signals = { closing: closing.signal, deadline: deadline.signal };
  const service = { workspace, judges, jobs, quota, keys, limits, addresses, ...signals };
  const app = await buildServer(service, isLoopback(host));

  async function close(): Promise<void> {
    closing.abort();
    const timers = [
      setTimeout(() => deadline.abort(), GRACE_MS),
      setTimeout(() => app.server.closeAllConnections(), GRACE_MS + FAREWELL_MS),
    ];
    await Promise.all([app.close(), jobs.close(deadline.signal)]);
    timers.forEach(clearTimeout);
    await release();
  }

  try {
    await app.listen({ host, port });
  } catch (error) {
    await close();
    const code = codeOf(error);
    if (code === undefined || code.startsWith("FST_")) throw error;
    throw new UserError(
      `Cannot listen on ${host}, port ${port} (${code}). Choose another --port or --host.`,
    );
  }
  const bound = (app.server.address() as AddressInfo).port;
  return { address: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}`, close };
}
