import { gateStageOf, STAGE_TITLES } from "../../core/gate/wording";
import type { Progress } from "../../core/runs/progress";
import { formatCount, formatDuration, plural } from "../../core/runs/wording";
import { bar } from "./terminal";

const REDRAW_MS = 100;
const LOG_MS = 10_000;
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
    const line = `${bar(progress.done / (progress.total || 1), 24)} ${status}`;
    stderr.write(
      stderr.isTTY ? CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${status}\n`,
    );
  }
}

export function runStatus({ done, total, errors, pauseMs }: Progress, elapsedMs: number): string {
  const parts = [`${formatCount(done)} of ${plural(total, "row")}`];
  if (errors > 0) parts.push(plural(errors, "error"));
  if (pauseMs > 1000) parts.push(describePause(pauseMs));
  else if (done > 0 && elapsedMs > 2000)
    parts.push(`${formatDuration((elapsedMs / done) * (total - done))} left`);
  return parts.join(" · ");
}

export function gateStatus(progress: Progress): string {
  const { done, total, pauseMs } = progress;
  const rows = `${STAGE_TITLES[gateStageOf(progress)]}: ${formatCount(done)} of ${plural(total, "row")}`;
  return pauseMs > 1000 ? `${rows} · ${describePause(pauseMs)}` : rows;
}

function describePause(ms: number): string {
  return `rate limited: waiting ${Math.ceil(ms / 1000)} s`;
}
