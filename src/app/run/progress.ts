import type { Progress } from "../../core/runs/progress";

const PAUSE_POLL_MS = 200;

/** Counts a task's rows, and reports each change. Close it when the task ends. */
export class ProgressMeter {
  private progress: Progress = { stage: "judge", done: 0, total: 0, errors: 0, pauseMs: 0 };
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly delays: () => Pick<Progress, "pauseMs" | "slowdown">,
    private readonly report: (progress: Progress) => void,
  ) {
    // No row finishes during a pause, and another task may be the one that met it.
    this.timer = setInterval(() => {
      const now = delays();
      const isDelayed = [now, this.progress].some(
        ({ pauseMs, slowdown }) => pauseMs > 0 || slowdown,
      );
      if (isDelayed) this.update(now);
    }, PAUSE_POLL_MS).unref();
  }

  begin(stage: Progress["stage"], total: number): void {
    this.update({ stage, total, done: 0, skipped: undefined, ...this.delays() });
  }

  advance(rows = 1, errors = 0): void {
    const { done, total } = this.progress;
    this.update({ done: Math.min(total, done + rows), errors: this.progress.errors + errors });
  }

  skip(): void {
    this.update({ skipped: (this.progress.skipped ?? 0) + 1 });
  }

  close(): void {
    clearInterval(this.timer);
  }

  private update(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change };
    this.report(this.progress);
  }
}
