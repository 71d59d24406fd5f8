export interface Delayed {
  request(): void;
  dispose(): void;
}

/** Acts once the requests have paused. */
export function debounced(action: () => void, delayMs: number): Delayed {
  let timer: NodeJS.Timeout | undefined;
  return {
    request() {
      clearTimeout(timer);
      timer = setTimeout(action, delayMs);
    },
    dispose: () => clearTimeout(timer),
  };
}

/** Acts at once on the first request, then at most once in each interval. */
export function throttled(action: () => void, intervalMs: number): Delayed & { hurry(): void } {
  let timer: NodeJS.Timeout | undefined;
  let lastAt = -Infinity;
  const act = (): void => {
    timer = undefined;
    lastAt = performance.now();
    action();
  };
  return {
    request() {
      timer ??= setTimeout(act, Math.max(0, lastAt + intervalMs - performance.now()));
    },
    hurry() {
      clearTimeout(timer);
      timer = setTimeout(act);
    },
    dispose: () => clearTimeout(timer),
  };
}
