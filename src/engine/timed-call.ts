import { messageOf } from "../core/errors";
import { CallError } from "../core/models/call-error";

/** Settles on a timeout or a cancel even if the model does not heed its signal. */
export function callInTime<Reply>(
  call: (signal: AbortSignal) => Promise<Reply>,
  timeoutSeconds: number,
  cancelled: AbortSignal,
): Promise<Reply | CallError> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    function settle(result: Reply | CallError): void {
      clearTimeout(timer);
      cancelled.removeEventListener("abort", onCancel);
      resolve(result);
    }
    function abandon(failure: CallError): void {
      settle(failure);
      controller.abort();
    }
    function onCancel(): void {
      abandon(new CallError("cancelled", "fail-row", "The run ended before the model replied."));
    }
    const timer = setTimeout(() => {
      const message = `The model did not reply within ${timeoutSeconds} s. Raise timeoutSeconds in the suite, or lower concurrency.`;
      abandon(new CallError("timeout", "retry", message));
    }, timeoutSeconds * 1000);
    cancelled.addEventListener("abort", onCancel);

    call(controller.signal).then(settle, (error: unknown) => {
      const known = error instanceof CallError;
      settle(known ? error : new CallError("provider", "fail-row", messageOf(error)));
    });
  });
}
