import { setMaxListeners } from "node:events";
import type { RowError } from "../core/runs/verdict";

/** Ends a run early: because the user cancelled it, or because of a fault that no retry mends. */
export class Halt {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  /** The first fault. Absent after a cancel. */
  fault: RowError | undefined;

  constructor() {
    // Every call in flight listens.
    setMaxListeners(0, this.signal);
  }

  cancel(): void {
    this.controller.abort();
  }

  stop(fault: RowError): void {
    if (this.signal.aborted) return;
    this.fault = fault;
    this.controller.abort();
  }

  get reason(): string {
    return `The run ${this.fault ? "stopped" : "was cancelled"} before this row was judged.`;
  }
}
