import { messageOf } from "../../core/errors";
import { CallError } from "../../core/models/call-error";
import type { Latch } from "../latch";

/** Its signal is made only if it is read, which a model in this process may never do. */
export type Abandonment = Pick<AbortController, "signal">;

/** Settles on a timeout or a cancel even if the model does not heed its signal. */
export function callInTime<Reply>(
  call: (abandoned: Abandonment) => Promise<Reply>,
  timeoutSeconds: number,
  cancelled: Latch,
): Promise<Reply | CallError> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    function settle(result: Reply | CallError): void {
      clearTimeout(timer);
      stopListening();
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
    const stopListening = cancelled.listen(onCancel);

    call(controller).then(settle, (error: unknown) => {
      const known = error instanceof CallError;
      settle(known ? error : new CallError("provider", "fail-row", messageOf(error)));
    });
  });
}
