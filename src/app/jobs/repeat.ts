import { setTimeout as sleep } from "node:timers/promises";

/** Ends early, and without an error, when the signal aborts. */
export async function rest(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Does a step now, and again after each rest, whether or not it failed. */
export async function repeat(
  step: () => Promise<unknown>,
  restMs: number,
  until: AbortSignal,
  onFault: (error: unknown) => void,
): Promise<void> {
  while (!until.aborted) {
    await step().catch(onFault);
    await rest(restMs, until);
  }
}
