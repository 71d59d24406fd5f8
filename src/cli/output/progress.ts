import { gateStageOf, STAGE_TITLES } from "../../core/gate/wording";
import { describeSlowdown, type Progress } from "../../core/runs/progress";
import { formatCount, formatDuration, plural } from "../../core/runs/wording";
import { bar } from "./terminal";

const REDRAW_MS = 100;
const BAR_WIDTH = 24;
const LOG_MS = 10_000;
/** While no call gets through, the time that is left cannot be told. */
const STALLS = new Set(["wait", "refusing", "silent"]);
const CLEAR_LINE = "\r\x1b[2K";

export type ProgressStatus = (progress: Progress, elapsedMs: number) => string;

/** A bar on a terminal, and a line now and then in a log. */
export class ProgressDisplay {
  progress: Progress | undefined;
  private readonly started = performance.now();
  private readonly timer = setInterval(
    () => this.draw(),
    process.stderr.isTTY ? REDRAW_MS : LOG_MS,
  );

  constructor(private readonly status: ProgressStatus) {}

  close(): void {
    clearInterval(this.timer);
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }

  private draw(): void {
    const { progress } = this;
    if (!progress) return;
    const { stderr } = process;
    const status = this.status(progress, performance.now() - this.started);
    // The bar gives way to the words, which may say why the run is slow.
    const width = Math.min(BAR_WIDTH, (stderr.columns || 80) - status.length - 2);
    const line =
      width > 0 ? `${bar(progress.done / (progress.total || 1), width)} ${status}` : status;
    stderr.write(
      stderr.isTTY ? CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${status}\n`,
    );
  }
}

export function runStatus(progress: Progress, elapsedMs: number): string {
  const { done, total, errors, skipped = 0, slowdown } = progress;
  const parts = [`${formatCount(done)} of ${plural(total, "row")}`];
  if (errors > 0) parts.push(plural(errors, "error"));
  if (skipped > 0) parts.push(`${formatCount(skipped)} skipped`);
  if (slowdown) parts.push(describeSlowdown(slowdown));
  const isStalled = slowdown && STALLS.has(slowdown.reason);
  if (!isStalled && done > 0 && elapsedMs > 2000)
    parts.push(`${formatDuration((elapsedMs / done) * Math.max(0, total - done - skipped))} left`);
  return parts.join(" · ");
}

export function gateStatus(progress: Progress): string {
  const { done, total, slowdown } = progress;
  const rows = `${STAGE_TITLES[gateStageOf(progress)]}: ${formatCount(done)} of ${plural(total, "row")}`;
  return slowdown ? `${rows} · ${describeSlowdown(slowdown)}` : rows;
}
