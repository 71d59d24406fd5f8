import type { RowError } from "../core/runs/verdict";
import { Latch } from "./latch";

/** Ends a run early: because the user cancelled it, or because of a fault that no retry mends. */
export class Cancellation {
  /** No call may start. Those in flight are paid for, and go on. */
  readonly stopping = new Latch();
  /** Even the calls in flight are given up. */
  readonly cancelled = new Latch();
  /** The first fault. Absent after a cancel. */
  fault: RowError | undefined;

  /** Without a fault, the run has simply done enough. */
  stop(fault?: RowError): void {
    if (this.stopping.isSet) return;
    this.fault = fault;
    this.stopping.set();
  }

  cancel(): void {
    this.stopping.set();
    this.cancelled.set();
  }

  get reason(): string {
    const cancelled = !this.fault && this.cancelled.isSet;
    return `The run ${cancelled ? "was cancelled" : "stopped"} before this row was judged.`;
  }
}
