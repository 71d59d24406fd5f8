import type { LiveRun } from "../../app/run/live-run";
import { formatCount, formatDuration, plural } from "../../core/runs/wording";
import { sum } from "../../core/stats/describe";
import { bar } from "./terminal";

const REDRAW_MS = 100;
const LOG_MS = 10_000;
const CLEAR_LINE = "\r\x1b[2K";

/** A bar on a terminal, and a line now and then in a log. Gives the function that ends it. */
export function showProgress(runs: LiveRun[]): () => void {
  const started = performance.now();
  const total = sum(runs.map(({ view }) => view.header.rows));
  const pauseMs = (): number => Math.max(...runs.map((run) => run.pauseMs()));
  let finished = 0;
  let errors = 0;
  const listeners = runs.map(({ view }) =>
    view.onChange((row) => {
      if (row) finished++;
      if (row?.status === "error") errors++;
    }),
  );

  function status(): string {
    const elapsed = performance.now() - started;
    const parts = [`${formatCount(finished)} of ${plural(total, "row")}`];
    if (errors > 0) parts.push(plural(errors, "error"));
    if (pauseMs() > 1000) {
      parts.push(`rate limited: waiting ${Math.ceil(pauseMs() / 1000)} s`);
    } else if (finished > 0 && elapsed > 2000) {
      parts.push(`${formatDuration((elapsed / finished) * (total - finished))} left`);
    }
    return parts.join(" · ");
  }

  const stopDrawing = keepDrawing(() => ({ share: finished / total, status: status() }));
  return () => {
    stopDrawing();
    for (const stopListening of listeners) stopListening();
  };
}

export function keepDrawing(read: () => { share: number; status: string }): () => void {
  const { stderr } = process;

  function draw(): void {
    const { share, status } = read();
    if (!stderr.isTTY) {
      stderr.write(`${status}\n`);
      return;
    }
    const line = `${bar(share, 24)} ${status}`;
    stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1));
  }

  const timer = setInterval(draw, stderr.isTTY ? REDRAW_MS : LOG_MS);
  return () => {
    clearInterval(timer);
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  };
}
