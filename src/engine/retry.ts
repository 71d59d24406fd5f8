import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors";
import { CallError } from "../core/models/call-error";
import type { ModelReply } from "../core/models/model";
import type { CallSettings } from "../core/suite/settings";

const FIRST_BACKOFF_MS = 400;
const LONGEST_BACKOFF_MS = 20_000;
const LONGEST_WAIT_MS = 120_000;

type Call = (signal: AbortSignal) => Promise<ModelReply>;

/** Gives the reply, or the last failure, or nothing when the run was halted. */
export async function callWithRetries(
  call: Call,
  { retries, timeoutSeconds }: CallSettings,
  halted: AbortSignal,
  onFailure: (failure: CallError) => void,
): Promise<ModelReply | CallError | undefined> {
  for (let retry = 0; !halted.aborted; retry++) {
    const result = await callInTime(call, timeoutSeconds, halted);
    if (!(result instanceof CallError)) return result;
    onFailure(result);
    if (halted.aborted) break;
    if (result.remedy !== "retry") return result;

    const { waitMs = 0 } = result.details;
    if (waitMs > LONGEST_WAIT_MS) return waitTooLong(result, waitMs);
    if (retry === retries) {
      const stopsRun = result.code === "unreachable";
      return new CallError(result.code, stopsRun ? "stop-run" : "fail-row", result.message);
    }
    const backoff = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** retry);
    const pause = waitMs + backoff * (0.5 + Math.random() / 2);
    await sleep(pause, undefined, { signal: halted }).catch(() => undefined);
  }
  return undefined;
}

function waitTooLong({ message }: CallError, waitMs: number): CallError {
  const advice = `It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes: run again then.`;
  return new CallError("quota", "stop-run", `${message} ${advice}`);
}

/** Settles on a timeout or a halt even if the model does not heed its signal. */
function callInTime(
  call: Call,
  timeoutSeconds: number,
  halted: AbortSignal,
): Promise<ModelReply | CallError> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    function settle(result: ModelReply | CallError): void {
      clearTimeout(timer);
      halted.removeEventListener("abort", onHalt);
      resolve(result);
    }
    function abandon(failure: CallError): void {
      settle(failure);
      controller.abort();
    }
    function onHalt(): void {
      abandon(new CallError("halted", "fail-row", "The run ended before the judge replied."));
    }
    const timer = setTimeout(() => {
      const message = `The judge did not reply within ${timeoutSeconds} s. Raise timeoutSeconds in the suite, or lower concurrency.`;
      abandon(new CallError("timeout", "retry", message));
    }, timeoutSeconds * 1000);
    halted.addEventListener("abort", onHalt);

    call(controller.signal).then(settle, (error: unknown) => {
      settle(
        error instanceof CallError
          ? error
          : new CallError("provider", "fail-row", messageOf(error)),
      );
    });
  });
}
