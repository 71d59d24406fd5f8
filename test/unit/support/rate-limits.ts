/** Whether a call at this time, in milliseconds, is let through. */
type Gate = (now: number) => boolean;

/** The usual ways in which a server allows so many calls a second. */
export const RATE_LIMITS: Record<string, (perSecond: number) => Gate> = {
  "fixed window"(perSecond) {
    let window = -1;
    let used = 0;
    return (now) => {
      if (Math.floor(now / 1000) !== window) [window, used] = [Math.floor(now / 1000), 0];
      return ++used <= perSecond;
    };
  },
  "sliding window"(perSecond) {
    let times: number[] = [];
    return (now) => {
      times = times.filter((time) => now - time < 1000);
      return times.length < perSecond && times.push(now) > 0;
    };
  },
  "token bucket"(perSecond) {
    let tokens = perSecond;
    let last = -Infinity;
    return (now) => {
      tokens = Math.min(perSecond, tokens + ((now - last) * perSecond) / 1000);
      last = now;
      return tokens >= 1 && --tokens >= 0;
    };
  },
};
