import { seededRandom } from "../../../src/core/stats/random";

interface Timer {
  at: number;
  action?: () => void;
}

/** Does `work` with timers that take no time, and with seeded chance. It must do no I/O. */
export async function onVirtualClock<Result>(seed: number, work: () => Promise<Result>) {
  const real = { setTimeout, clearTimeout };
  const { random } = Math;
  /** The next one is last. */
  const timers: Timer[] = [];
  let now = 1_000_000;
  Object.assign(globalThis, {
    setTimeout(action: () => void, ms = 0) {
      const timer = { at: now + ms, action };
      timers.splice(timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
      return timer;
    },
    clearTimeout(timer?: Timer) {
      const at = timer ? timers.indexOf(timer) : -1;
      if (at >= 0) timers.splice(at, 1);
      else real.clearTimeout(timer as undefined);
    },
  });
  performance.now = () => now;
  Math.random = seededRandom(seed);
  try {
    let ended = false;
    const result = work().finally(() => (ended = true));
    result.catch(() => undefined);
    for (;;) {
      await drained();
      if (ended) return await result;
      const timer = timers.pop();
      if (!timer) throw new Error("The work waits for something that will never happen.");
      if (timer.at > 1e9) throw new Error("The work never ends.");
      now = timer.at;
      timer.action?.();
    }
  } finally {
    Object.assign(globalThis, real);
    Reflect.deleteProperty(performance, "now");
    Math.random = random;
  }
}

/** A tick that is asked for by a promise's reaction comes after all other reactions have run. */
function drained() {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}
