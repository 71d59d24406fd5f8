import { setMaxListeners } from "node:events";
import type { RowError } from "../core/runs/verdict";

/** Ends a run early: because the user cancelled it, or because of a fault that no retry mends. */
export class Halt {
  private readonly stopController = new AbortController();
  private readonly cancelController = new AbortController();
  /** No call may start. Those in flight are paid for, and go on. */
  readonly stopping = this.stopController.signal;
  /** Even the calls in flight are given up. */
  readonly cancelled = this.cancelController.signal;
  /** The first fault. Absent after a cancel. */
  fault: RowError | undefined;

  constructor() {
    // Every call in flight listens.
    setMaxListeners(0, this.stopping, this.cancelled);
  }

  /** Without a fault, the run has simply done enough. */
  stop(fault?: RowError): void {
    if (this.stopping.aborted) return;
    this.fault = fault;
    this.stopController.abort();
  }

  cancel(): void {
    this.stopController.abort();
    this.cancelController.abort();
  }

  get reason(): string {
    const cancelled = !this.fault && this.cancelled.aborted;
    return `The run ${cancelled ? "was cancelled" : "stopped"} before this row was judged.`;
  }
}
