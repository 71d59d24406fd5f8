// How long a call itself took, as told by the code that is nearest to the wire. The signal is all
// that every provider hands down to there, and each attempt has its own.

const times = new WeakMap<AbortSignal, number>();

/** Starts the clock, and gives the way to stop it. Of a call's several exchanges, the last counts. */
export function timeCall(signal: AbortSignal): () => void {
  const startedAt = performance.now();
  return () => void times.set(signal, performance.now() - startedAt);
}

/** In milliseconds. Undefined where nothing timed the call. */
export function timeOfCall(signal: AbortSignal): number | undefined {
  return times.get(signal);
}
